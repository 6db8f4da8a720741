// The files that users write, and the names that they give.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "fuzz/target.h"
#include "inputs/cast_file.h"
#include "inputs/edl_file.h"
#include "inputs/episode_name.h"
#include "inputs/film_list.h"
#include "inputs/ids.h"
#include "inputs/instruction_file.h"
#include "inputs/job_file.h"
#include "inputs/json_input.h"
#include "inputs/otio_file.h"
#include "inputs/sidecar_name.h"
#include "inputs/task_list.h"
#include "inputs/yaml_input.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): it checks the depth.
void CheckTree(const InputNode& node, size_t depth) {
  Promise(depth <= kMaxInputDepth, "nesting is bounded");
  Promise(node.text == CleanText(node.text), "a value is clean text");
  for (const InputNode& child : node.children) CheckTree(child, depth + 1);
}

void FuzzJson(const FuzzInput& input) {
  const TextFile file(input.AsFile("input.json"), ErrorKind::kBadInput);
  const auto lines = std::ranges::count(file.text(), '\n') + 1;
  for (const InputNode& value : ParseJsonInput(file)) CheckTree(value, 0);
  VisitJsonRecords(file, "tasks", [&](const nlohmann::ordered_json& /*record*/, int line) {
    Promise(1 <= line && line <= lines, "a record's line is in the file");
  });
}

void FuzzYaml(const FuzzInput& input) {
  CheckTree(ParseYamlInput({input.AsFile("input.yaml"), ErrorKind::kBadInput}), 0);
}

void FuzzCast(const FuzzInput& input) {
  std::set<std::string> names;
  for (const CastMember& member : ReadCastFile(input.AsFile("cast.json")).characters) {
    Promise(!member.name.empty() && IsValidUtf8(member.name), "a character has a name");
    Promise(names.insert(NameKey(member.name)).second, "no two characters have one name");
  }
}

void CheckFolderName(const std::string& id) {
  const std::filesystem::path path = std::filesystem::path("out") / id;
  Promise(!id.empty() && path.lexically_normal().parent_path() == "out" && path.filename() == id &&
              id.find('\0') == std::string::npos,
          "an id names an entry of the output folder");
}

void CheckInstructions(const std::vector<Instruction>& instructions) {
  std::set<std::string> ids;
  for (const Instruction& instruction : instructions) {
    CheckFolderName(instruction.id());
    Promise(ids.insert(instruction.id()).second, "no two instructions have one id");
    Promise(!instruction.text().empty() && IsValidUtf8(instruction.text()),
            "an instruction has text");
    Promise(std::ranges::all_of(instruction.sources(), IsValidUtf8), "sources are UTF-8");
  }
}

void FuzzInstructions(const FuzzInput& input) {
  const std::vector<Instruction> instructions = ReadInstructionFile(input.AsFile("list.txt"));
  Promise(!instructions.empty(), "a list is not empty");
  CheckInstructions(instructions);
}

void CheckCut(const std::vector<CutRange>& cut) {
  for (const CutRange& range : cut) {
    const SecondsRange seconds = LocateRange(range, 25, {});
    Promise(std::isfinite(seconds.start) && std::isfinite(seconds.end), "times are numbers");
  }
}

void FuzzTasks(const FuzzInput& input) {
  const TaskList list = ReadTaskFile(input.AsConfinedFile("tasks.csv"));
  list.faults.RequireNone();
  for (const AnsweredTask& task : list.tasks) {
    CheckInstructions({task.instruction});
    CheckCut(task.reference);
  }
}

void FuzzFilmList(const FuzzInput& input) {
  const std::vector<FilmEntry> films = ReadFilmList(input.AsConfinedFile("films.csv"));
  Promise(!films.empty(), "a list is not empty");
  for (const FilmEntry& film : films) {
    Promise(film.path().starts_with('/'), "a film's path is absolute");
    Promise(IsValidUtf8(film.title()) && IsValidUtf8(film.series()), "titles are UTF-8");
    if (!film.id().empty()) CheckFolderName(film.id());
  }
}

void FuzzJob(const FuzzInput& input) {
  const Job job = ReadJobFile(input.AsConfinedFile("job.yaml"));
  // A job that scores keeps its faults for later.
  if (job.study.score) job.study.score->answers.faults.RequireNone();
  CheckInstructions(job.instructions);
  const double budget = job.budget_usd.value_or(0);
  Promise(std::isfinite(budget) && budget >= 0, "a budget is an amount");
  Promise(1 <= job.study.repeats && job.study.repeats <= kMostRepeats, "repeats are bounded");
}

void FuzzEdl(const FuzzInput& input) { CheckCut(ReadEdlFile(input.AsFile("cut.edl"))); }

void FuzzOtio(const FuzzInput& input) { CheckCut(ReadOtioFile(input.AsFile("cut.otio"))); }

void FuzzNames(const FuzzInput& input) {
  const EpisodeName name = ParseEpisodeName(input.bytes).value_or(EpisodeName{});
  Promise(name.season >= 0 && name.episode >= 0, "seasons and episodes count up");
  Promise(IsValidUtf8(name.series) || !IsValidUtf8(input.bytes), "no character is split");
  Promise(ParseSidecarTags(input.bytes).language.size() <= 3, "a language is a code");
  Promise(std::isfinite(ParseSeconds(input.bytes).value_or(0)), "seconds are a number");
  Promise(IsValidUtf8(MediaFileName(input.bytes)), "a media file's name is UTF-8");
  const std::string made = IdFromText(input.bytes);
  Promise(IdProblem(made).empty(), "an id that is made is valid");
  CheckFolderName(made);
  if (IdProblem(input.bytes).empty()) CheckFolderName(std::string(input.bytes));
}

}  // namespace

std::vector<FuzzTarget> InputTargets() {
  return {{"json", FuzzJson},   {"yaml", FuzzYaml},
          {"cast", FuzzCast},   {"instructions", FuzzInstructions},
          {"tasks", FuzzTasks}, {"films", FuzzFilmList},
          {"job", FuzzJob},     {"edl", FuzzEdl},
          {"otio", FuzzOtio},   {"names", FuzzNames}};
}

}  // namespace cineloom
