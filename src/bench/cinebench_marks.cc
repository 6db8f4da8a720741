#include "bench/cinebench_marks.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/files.h"
#include "inputs/json_input.h"
#include "inputs/reference_cut.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::cinebench {
namespace {

std::set<ShotId> DistinctShots(const std::vector<ShotUse>& uses) {
  std::set<ShotId> shots;
  for (const ShotUse& use : uses) shots.insert(use.shot);
  return shots;
}

// The output's seconds in the heaviest common subsequence.
double SecondsInOrder(const std::vector<ShotUse>& output, const std::vector<ShotUse>& reference) {
  std::vector<double> best(reference.size() + 1);
  for (const ShotUse& use : output) {
    double diagonal = 0;
    for (size_t j = 1; j < best.size(); ++j) {
      const double matched = use.shot == reference[j - 1].shot ? diagonal + use.seconds : 0;
      diagonal = std::exchange(best[j], std::max({matched, best[j], best[j - 1]}));
    }
  }
  return best.back();
}

std::vector<ShotUse> ShotsOfClips(const TextFile& file, const InputNode* clips,
                                  const KnownFilms& films) {
  if (clips == nullptr || clips->type != InputNode::Type::kList)
    file.Fail(0, "it is compiled, and has no clip");
  std::vector<ShotUse> shots;
  for (const InputNode& clip : clips->children) {
    const CutRange range = ReadCutRange(file, clip);
    if (range.seconds.end <= range.seconds.start)
      file.Fail(clip.line, "a clip does not end after it starts");
    AppendShots(FindFilm(films, range.names), range.seconds, shots);
  }
  return shots;
}

// Gives the shots of a compiled result. Of other systems' files, nothing is assumed but the status
// and each clip's film, start and end.
std::vector<ShotUse> ReadResultInto(const std::filesystem::path& path, const KnownFilms& films,
                                    Mark& mark) {
  if (!FileExists(path)) throw Error(ErrorKind::kBadInput, "there is no " + Printable(path));
  const TextFile file(path, ErrorKind::kBadInput);
  const std::vector<InputNode> values = ParseJsonInput(file);
  if (values.size() != 1 || values.front().type != InputNode::Type::kMap)
    file.Fail(0, "it must hold one JSON object");
  const InputFields fields(file, values.front());
  const std::string status = AsciiLower(fields.Text({"status"}));
  if (const InputNode* cost = fields.Find({"costusd"}))
    mark.cost_usd = std::strtod(cost->text.c_str(), nullptr);
  if (status == "compiled") {
    std::vector<ShotUse> shots = ShotsOfClips(file, fields.Find({"clips"}), films);
    mark.status = Mark::Status::kCompiled;
    return shots;
  }
  if (status != "refused" && status != "failed")
    file.Fail(0, "its status must be compiled, refused or failed, not " + QuoteValue(status));
  const InputNode* reason = fields.Find({"reason"});
  mark.reason = reason == nullptr ? status : OneLine(reason->text);
  if (status == "refused") mark.status = Mark::Status::kRefused;
  return {};
}

}  // namespace

Agreement CompareShots(const std::vector<ShotUse>& output, const std::vector<ShotUse>& reference) {
  const std::set<ShotId> given = DistinctShots(output);
  const std::set<ShotId> wanted = DistinctShots(reference);
  Agreement result;
  result.output_shots = static_cast<int>(given.size());
  result.reference_shots = static_cast<int>(wanted.size());
  result.shared_shots = static_cast<int>(
      std::ranges::count_if(given, [&](const ShotId& shot) { return wanted.contains(shot); }));
  if (result.shared_shots == 0) return result;
  result.precision = static_cast<double>(result.shared_shots) / result.output_shots;
  result.recall = static_cast<double>(result.shared_shots) / result.reference_shots;
  result.f1 = 2 * result.precision * result.recall / (result.precision + result.recall);
  double seconds = 0;
  for (const ShotUse& use : output) seconds += use.seconds;
  result.tcs = SecondsInOrder(output, reference) / seconds;
  return result;
}

Marks MarkEdits(const std::vector<Task>& tasks, const KnownFilms& films,
                const std::filesystem::path& edits) {
  Marks marks;
  for (const Task& task : tasks) {
    Mark& mark = marks.emplace_back();
    mark.task = &task;
    std::vector<ShotUse> output;
    try {
      output = ReadResultInto(edits / task.id / "result.json", films, mark);
    } catch (const Error& error) {
      mark.reason = error.what();
    }
    mark.agreement = CompareShots(output, task.reference);
  }
  return marks;
}

}  // namespace cineloom::cinebench
