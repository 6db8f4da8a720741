#include "bench/coinve_checklist.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inputs/ids.h"
#include "inputs/json_input.h"
#include "text/strings.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom::judging::coinve {
namespace {

Json ParseLines(const TextFile& file, std::string_view plain, bool by_suffix) {
  Json records = Json::array();
  int number = 0;
  for (const std::string_view line : Split(plain, '\n')) {
    ++number;
    if (Stripped(line).empty()) continue;
    std::optional<Json> record = ParseStrictly(Stripped(line));
    // If even the first line is no value, the file was meant as one document.
    if (!record && !by_suffix && records.empty())
      file.Fail(0, "it is not JSON: " + ParseFault(plain));
    if (!record) file.Fail(number, "it is not JSON: " + ParseFault(line));
    records.push_back(*std::move(record));
  }
  return records;
}

// It follows `src_video`, as in the official files.
void AddEditedVideo(Json& record, const std::string& path) {
  Json ordered = Json::object();
  for (const auto& [key, value] : record.items()) {
    if (key != "edit_video") ordered[key] = value;
    if (key == "src_video") ordered["edit_video"] = path;
  }
  ordered["edit_video"] = path;
  record = std::move(ordered);
}

// Null if there is none to read.
Json* ListIn(Json& parent, const std::string& key, const std::string& what, Case& read) {
  if (!parent.is_object()) {
    read.faults.push_back(what + " is no JSON object");
  } else if (Member(parent, key).is_array()) {
    return &parent[key];
  } else if (IsTruthy(Member(parent, key))) {
    read.faults.push_back(fmt::format("\"{}\" of {} is no list", key, what));
  }
  return nullptr;
}

void ReadEntry(Json& question, int group, int index, Case& read) {
  const std::string where = fmt::format("question {} of group {}", index + 1, group + 1);
  if (!question.is_object()) {
    read.faults.push_back(where + " is no JSON object");
    return;
  }
  const std::string name = AsText(Member(question, "type"));
  const auto* type = std::ranges::find(kQuestionTypes, name, &QuestionType::name);
  if (type != kQuestionTypes.end()) {
    read.entries.push_back({type, group, index, &question});
  } else {
    read.warnings.push_back(
        fmt::format("{} has the unknown type {}, and is in no total", where, QuoteValue(name)));
  }
}

void ReadEntries(Json& record, Case& read) {
  Json* groups = ListIn(record, "evaluation_groups", "the case", read);
  for (int group = 0; groups != nullptr && group < std::ssize(*groups); ++group) {
    Json* list = ListIn((*groups)[group], "questions", fmt::format("group {}", group + 1), read);
    for (int index = 0; list != nullptr && index < std::ssize(*list); ++index)
      ReadEntry((*list)[index], group, index, read);
  }
}

std::string UniqueName(const std::string& id, std::set<std::string>& taken) {
  const std::string base = IdProblem(id).empty() ? id : IdFromText(id);
  std::string name = base;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}~{}", base, copy);
  return name;
}

}  // namespace

Checklist::Checklist(const std::filesystem::path& path, const std::filesystem::path& videos) {
  const TextFile file(path, ErrorKind::kUsage);
  const std::string suffix = AsciiLower(path.extension().native());
  const bool by_suffix = suffix == ".jsonl" || suffix == ".ndjson";
  const std::string plain = PlainJsonOf(file);
  std::optional<Json> whole = by_suffix ? std::nullopt : ParseStrictly(plain);
  json_lines_ = !whole;
  records_ = whole ? *std::move(whole) : ParseLines(file, plain, by_suffix);
  if (!records_.is_array()) records_ = Json::array({records_});
  if (std::ranges::none_of(records_,
                           [](const Json& one) { return one.contains("evaluation_groups"); }))
    file.Fail(0, "it holds no case with \"evaluation_groups\"; give CoinVE-Bench's checklist");

  std::set<std::string> names;
  for (Json& record : records_) {
    const bool has_id = !Member(record, "id").is_null();
    Case read;
    read.id = has_id ? record["id"] : Json(cases_.size());
    read.name = UniqueName(AsText(read.id), names);
    if (Member(record, "src_video").is_string()) read.source_video = record["src_video"];
    if (!videos.empty()) read.edited_video = videos / (AsText(read.id) + ".mp4");
    if (!videos.empty() && has_id) AddEditedVideo(record, read.edited_video.native());
    ReadEntries(record, read);
    cases_.push_back(std::move(read));
  }
}

std::string Checklist::Print() const {
  if (!json_lines_) return Indented(records_) + "\n";
  std::string lines;
  for (const Json& record : records_) lines += Compact(record) + "\n";
  return lines;
}

}  // namespace cineloom::judging::coinve
