#include "inputs/job_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/files.h"
#include "inputs/frozen_job.h"
#include "inputs/instruction_file.h"
#include "inputs/instruction_records.h"
#include "inputs/known_keys.h"
#include "inputs/paths.h"
#include "inputs/track_choices.h"
#include "inputs/yaml_input.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Type = InputNode::Type;

constexpr auto kKeys = std::to_array<std::string_view>(
    {"films", "subtitles", "archives", "instructions", "out", "profile", "stages", "llm", "budget",
     "variants", "repeats", "score", "site", "editor", "audio_lang", "subtitle_lang",
     "subtitle_offset", "format_version"});

// Raise it only when a key changes its meaning, and keep reading the older versions.
constexpr int kJobFormatVersion = 1;

std::optional<double> ReadBudget(const TextFile& file, const InputFields& fields) {
  const InputNode* field = fields.Find({"budget"});
  if (field == nullptr) return std::nullopt;
  const std::string text = NameKey(fields.Text({"budget"}));
  std::string_view amount = text;
  TakeAnyOf(amount, "usd$+ ");
  double dollars = 0;
  const auto [end, error] = std::from_chars(amount.begin(), amount.end(), dollars);
  const std::string_view unit = Trim({end, amount.end()});
  if (error != std::errc() || !std::isfinite(dollars) || dollars < 0 ||
      !(unit.empty() || unit == "usd" || unit == "$")) {
    file.Fail(field->line, fmt::format("the budget must be US dollars, such as 12.50, not {}",
                                       QuoteValue(field->text)));
  }
  return dollars;
}

// A misspelt "sources" would widen the search unnoticed, and "- Romeo: the duel" is a map in YAML.
void CheckInlineKeys(const TextFile& file, const InputNode& record) {
  constexpr auto kFields = std::to_array<std::string_view>(
      {"id", "instruction", "sources", "source", "feasible", "reference", "tags", "why"});
  if (record.type != Type::kMap) return;
  for (const InputNode& field : record.children) {
    if (std::ranges::count(kFields, FieldKey(field.key)) > 0) continue;
    file.Fail(field.line, fmt::format("unknown key {}; did you mean \"{}\"? An instruction has id, "
                                      "instruction, sources, feasible, reference, tags and why, "
                                      "and text that holds a colon needs quotes",
                                      QuoteValue(field.key), NearestName(field.key, kFields)));
  }
}

// Answers are read only by a job that scores.
void TakeInstructions(const TextFile& file, const fs::path& path,
                      const std::vector<InputNode>& records, Job& job) {
  if (!job.study.score) {
    job.instructions = InstructionsFromRecords(file, records);
    return;
  }
  job.study.score->answers = TasksFromRecords(file, path, records);
  for (const AnsweredTask& task : job.study.score->answers.tasks)
    job.instructions.push_back(task.instruction);
}

void ReadInstructions(const TextFile& file, const fs::path& path, const InputNode& field,
                      const fs::path& frozen_list, Job& job) {
  if (field.type == Type::kMap) {
    file.Fail(field.line, "\"instructions\" must be a file's path or a list; start entries with -");
  }
  if (field.type == Type::kList) {
    for (const InputNode& record : field.children) CheckInlineKeys(file, record);
    TakeInstructions(file, path, field.children, job);
    return;
  }
  const fs::path list = ResolveWrittenPath(path, field.text);
  job.instruction_list = frozen_list.empty() ? list : frozen_list;
  if (std::error_code ignored; !fs::exists(job.instruction_list, ignored)) {
    file.Fail(field.line, fmt::format("there is no file {}; to give instructions here, write each "
                                      "on its own line after a dash",
                                      QuoteValue(field.text)));
  }
  const TextFile listed(job.instruction_list, ErrorKind::kUsage);
  TakeInstructions(listed, list, ReadInstructionRecords(listed, list), job);
}

std::map<std::string, std::string> ReadEditor(const TextFile& file, const fs::path& path,
                                              const InputNode& field, KnownNames keys) {
  if (field.type != Type::kMap) {
    file.Fail(field.line, R"("editor" holds keys and values, such as "transition: dissolve")");
  }
  if (!keys.empty()) RequireKnownKeys(file, field, keys);
  std::map<std::string, std::string> settings;
  for (const InputNode& setting : field.children) {
    std::string name = AsciiLower(setting.key);
    std::ranges::replace(name, '_', '-');
    if (!setting.children.empty()) file.Fail(setting.line, QuoteValue(name) + " takes one value");
    if (setting.IsEmpty()) continue;
    const bool is_path = name == "music" || name == "font";
    const std::string value =
        is_path ? ResolveWrittenPath(path, setting.text).native() : setting.text;
    if (!settings.emplace(name, value).second) {
      file.Fail(setting.line, QuoteValue(name) + " is given twice");
    }
  }
  return settings;
}

}  // namespace

Job ReadJobFile(const fs::path& given, KnownNames editor_keys) {
  const TextFile file(given, ErrorKind::kUsage);
  const fs::path path = JobOrigin(given);
  file.RequireKnownEncoding();
  const InputNode root = ParseYamlInput(file);
  if (root.type != Type::kMap) {
    file.Fail(root.line, "a job file holds keys and values, such as \"films: my-films\"");
  }
  const InputFields fields(file, root);
  // First, as a later release's keys would pass for mistakes.
  if (const int version = fields.Number({"formatversion"}); version > kJobFormatVersion)
    throw Error(ErrorKind::kUsage,
                NewerFormatError(file.name(), version, kJobFormatVersion).what());
  for (const std::string_view key : {"nodes", "partition", "account", "time", "memory"}) {
    if (const InputNode* field = fields.Find({key}))
      file.Fail(field->line,
                fmt::format(R"("{}" is a key of the site; indent it under "site:")", key));
  }
  RequireKnownKeys(file, root, kKeys);

  const auto read_path = [&](std::string_view key) {
    const std::string written = fields.Text({key});
    return written.empty() ? fs::path() : ResolveWrittenPath(path, written);
  };
  Job job;
  for (const std::string& film : fields.List({"films"})) {
    job.films.push_back(ResolveWrittenPath(path, film));
  }
  for (const std::string& folder : fields.List({"subtitles"})) {
    job.subtitles.push_back(ResolveWrittenPath(path, folder));
    if (!job.films.empty() && !IsFolder(job.subtitles.back()))
      file.Fail(fields.Find({"subtitles"})->line, "there is no folder " + QuoteValue(folder));
  }
  job.tracks = ReadTrackChoices(file, fields);
  job.archives = read_path("archives");
  job.out = read_path("out");
  job.study = ReadStudyKeys(file, path, fields);
  if (!job.study.benchmark.name.empty()) job.out = job.study.benchmark.out;
  if (const InputNode* field = fields.Find({"instructions"}))
    ReadInstructions(file, path, *field, FrozenInstructions(given), job);
  job.profile = AsciiLower(fields.Text({"profile"}));
  for (const std::string& stage : fields.List({"stages"}, ",; \n")) {
    job.stages.push_back(AsciiLower(stage));
  }
  job.llm = fields.Text({"llm"});
  const auto place_of = [&](std::string_view key) {
    const InputNode* field = fields.Find({key});
    return field != nullptr ? fmt::format("{}, line {}: ", file.name(), field->line) : "";
  };
  job.profile_place = place_of("profile");
  job.llm_place = place_of("llm");
  job.budget_usd = ReadBudget(file, fields);
  if (const InputNode* field = fields.Find({"editor"}))
    job.editor = ReadEditor(file, path, *field, editor_keys);
  return job;
}

}  // namespace cineloom
