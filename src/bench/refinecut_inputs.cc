#include "bench/refinecut_inputs.h"

#include <fmt/format.h>

#include <set>

#include "inputs/faults.h"
#include "inputs/ids.h"
#include "inputs/json_input.h"
#include "refinecut/task.h"
#include "text/strings.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom::refinecut {
namespace {

using judging::Member;

// Empty if there is none.
std::string TaskIdOf(const Json& record) {
  const Json& id = Member(record, "task_id");
  return id.is_string() || id.is_number_integer() ? judging::AsText(id) : "";
}

using PatchesByStep = std::map<std::string, std::map<int64_t, Json>>;

// Gives what is wrong with the record, if anything.
std::string AddPatches(const Json& record, PatchesByStep& patches) {
  const auto append = [&](const std::string& id, const Json& list) {
    std::map<int64_t, Json>& steps = patches[id];
    for (const Json& patch : list)
      steps.emplace(steps.empty() ? 1 : steps.rbegin()->first + 1, patch);
  };
  const std::string id = TaskIdOf(record);
  if (id.empty()) {
    if (!record.is_object() || !std::ranges::all_of(record, &Json::is_array) ||
        record.contains("operations")) {
      return R"(a record needs a "task_id")";
    }
    for (const auto& [key, list] : record.items()) append(key, list);
    return "";
  }
  if (record.contains("patches")) {
    if (!record.at("patches").is_array()) return R"("patches" must be an array)";
    append(id, record.at("patches"));
    return "";
  }
  const Json& patch = record.contains("patch") ? record.at("patch") : record;
  const Json& step = Member(record, "step");
  if (step.is_null()) {
    append(id, Json::array({patch}));
  } else if (!step.is_number_integer() || step < 0 || step > 1'000'000) {
    return R"("step" must be a small whole number)";
  } else if (!patches[id].emplace(step.get<int64_t>(), patch).second) {
    return fmt::format("{} already has a step {}", QuoteValue(id), step.dump());
  }
  return "";
}

}  // namespace

std::vector<ListedTask> ReadTasks(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  std::vector<ListedTask> tasks;
  std::map<std::string, int> lines;
  std::set<std::string> names;
  Faults faults;
  VisitJsonRecords(file, "tasks", [&](const Json& record, int line) {
    faults.Try([&] {
      const std::string id = TaskIdOf(record);
      if (id.empty()) file.Fail(line, R"(a task must be an object with a "task_id")");
      if (const auto [first, added] = lines.emplace(id, line); !added)
        file.Fail(line, fmt::format("line {} has the id {} too", first->second, QuoteValue(id)));
      try {
        TaskFromJson(record);
      } catch (const Error& error) {
        file.Fail(line, fmt::format("task {}: {}", QuoteValue(id), error.what()));
      }
      const bool is_name = IdProblem(id).empty() && names.insert(AsciiLower(id)).second;
      tasks.push_back({id, is_name ? id : IdFromText(id), record});
    });
  });
  faults.RequireNone();
  if (tasks.empty()) file.Fail(0, "it holds no task");
  return tasks;
}

std::map<std::string, Json> ReadPatches(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  PatchesByStep by_step;
  Faults faults;
  VisitJsonRecords(file, "", [&](const Json& record, int line) {
    const std::string fault = AddPatches(record, by_step);
    if (!fault.empty()) faults.Try([&] { file.Fail(line, fault); });
  });
  faults.RequireNone();
  std::map<std::string, Json> patches;
  for (auto& [id, steps] : by_step) {
    Json& list = patches[id] = Json::array();
    for (auto& [step, patch] : steps) list.push_back(std::move(patch));
  }
  return patches;
}

}  // namespace cineloom::refinecut
