#include "bench/refinecut.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "bench/benchmark_settings.h"
#include "bench/judging_outputs.h"
#include "bench/judging_prompts.h"
#include "bench/refinecut_inputs.h"
#include "bench/refinecut_scores.h"
#include "bench/refinecut_unit.h"
#include "refinecut/task.h"
#include "schema/llm.pb.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::refinecut {
namespace {

constexpr int kTaskFileVersion = 1;
// Raise it when the loop or the solver would give another record, so that kept ones are made again.
constexpr int kRecordRevision = 1;
constexpr std::array kPlannerPrompts{judging::PromptName{"refinecut", "refinecut.txt"}};

struct TaskState {
  // Of all that its record rests on.
  std::string key;
  Json record;
  bool kept = false;
  std::string failure;
};

class RefineCut : public Benchmark {
 public:
  RefineCut(const BenchmarkSettings& settings, bool has_model)
      : out_(settings.out()), prompts_(kPlannerPrompts, settings), asks_(has_model) {
    settings.Require("tasks");
    if (has_model && settings.Has("patches"))
      settings.Fail("give either " + settings.Spelt("patches") + " or a language model");
    if (!has_model && settings.Has("prompt-dir"))
      settings.Fail(settings.Spelt("prompt-dir") + " needs a language model");
    tasks_ = ReadTasks(settings.Path("tasks"));
    states_.resize(tasks_.size());
    if (!settings.Has("patches")) return;
    patches_ = ReadPatches(settings.Path("patches"));
    planner_ = {{"kind", "patches"}, {"file", Printable(settings.Path("patches").filename())}};
    if (PatchedTasks() == 0)
      settings.Fail(Printable(settings.Path("patches")) + " has a patch for none of the tasks");
  }

  bool AsksModel() const override { return asks_; }

  std::vector<std::string> Prepare(const BenchmarkSetup& setup) override {
    if (asks_) {
      const Server& server = setup.reasoner.servers().at(kPlanner);
      planner_ = {{"kind", "model"}};
      planner_.update(prompts_.Record(server));
      planner_.erase("shown");
      model_key_ = prompts_.Key(server);
    }
    if (const int64_t spare = std::ssize(patches_) - PatchedTasks(); spare > 0)
      setup.notes.push_back("passing over the patches of " + Counted(spare, "unknown task"));
    std::vector<std::string> names;
    names.reserve(tasks_.size());
    for (const ListedTask& task : tasks_) names.push_back(task.name);
    return names;
  }

  std::vector<BenchmarkWork> Begin(int item) override {
    Json request{{"task", tasks_[item].json}};
    if (asks_) request["prompt"] = prompts_.Text("refinecut");
    if (!patches_.empty()) {
      const auto own = patches_.find(tasks_[item].id);
      request["patches"] = own == patches_.end() ? Json::array() : own->second;
    }
    TaskState& state = states_[item];
    state.key =
        KeyBuilder().Add(kRecordRevision).Add(model_key_).Add(judging::Compact(request)).Finish();
    Resume(item);
    if (state.kept || !state.failure.empty()) return {};
    return {{judging::Packed(request), asks_}};
  }

  std::vector<BenchmarkWork> Take(int item, const BenchmarkWork& /*work*/,
                                  const BenchmarkResult& result) override {
    states_[item].failure = result.failure;
    if (result.failure.empty()) states_[item].record = judging::Unpacked(result.output);
    return {};
  }

  ItemVerdict End(int item) override {
    const TaskState& state = states_[item];
    if (!state.failure.empty()) return {{}, false, {}, {state.failure}};
    if (!state.kept) {
      judging::PublishJson(
          PathOf(item),
          {{"format_version", kTaskFileVersion}, {"key", state.key}, {"task", state.record}});
    }
    const double ves = state.record.at("ves");
    ItemVerdict verdict{fmt::format("VES {:.3f}", ves), state.kept, {}, {}};
    if (asks_ || !patches_.empty()) return verdict;
    if (const std::string why = Shortfall(state.record); !why.empty())
      verdict.warnings.push_back(
          state.record.at("conflict").is_null() ? why + "; no conflict was proved" : why);
    if (!PlaceholderIds(state.record.at("timeline")).empty())
      verdict.warnings.emplace_back("its timeline has placeholders");
    return verdict;
  }

  std::string Write() override {
    Json records = Json::array();
    Json failed = Json::array();
    for (size_t item = 0; item < tasks_.size(); ++item) {
      if (TaskState& state = states_[item]; state.record.is_null()) {
        failed.push_back({{"task_id", tasks_[item].id}, {"error", state.failure}});
      } else {
        records.push_back(std::move(state.record));
      }
    }
    return WriteTaskScores(planner_, records, failed, out_);
  }

 private:
  int64_t PatchedTasks() const {
    return std::ranges::count_if(
        tasks_, [&](const ListedTask& task) { return patches_.contains(task.id); });
  }

  std::filesystem::path PathOf(int item) const {
    return out_ / "tasks" / (tasks_[item].name + ".json");
  }

  // A damaged file is made again.
  void Resume(int item) {
    if (!FileExists(PathOf(item))) return;
    TaskState& state = states_[item];
    const Json stored = judging::ParseStrictly(ReadFile(PathOf(item))).value_or(Json());
    const Json& version = judging::Member(stored, "format_version");
    if (version.is_number_integer() && version > kTaskFileVersion) {
      state.failure = NewerFormatError(Printable(PathOf(item)), version, kTaskFileVersion).what();
      return;
    }
    const Json& record = judging::Member(stored, "task");
    state.kept = judging::Member(stored, "key") == state.key && record.contains("ledger");
    if (state.kept) state.record = record;
  }

  std::filesystem::path out_;
  judging::JudgePrompts prompts_;
  bool asks_;
  std::vector<ListedTask> tasks_;
  std::vector<TaskState> states_;
  // Empty unless they come from a file.
  std::map<std::string, Json> patches_;
  Json planner_{{"kind", "built-in"}};
  std::string model_key_;
};

}  // namespace
}  // namespace cineloom::refinecut

namespace cineloom {

BenchmarkKind RefineCutBenchmark() {
  return {"refinecut",
          "--tasks FILE [--patches FILE] --out SCORES",
          "task",
          refinecut::kPlanner,
          {{"tasks", "FILE", "the tasks, as JSON or JSON Lines"},
           {"patches", "FILE", "another system's patches, in place of a planner"},
           {"prompt-dir", "DIR", "holds refinecut.txt, in place of Cineloom's own prompt"}},
          "tasks",
          [](const BenchmarkSettings& settings, bool has_model) -> std::unique_ptr<Benchmark> {
            return std::make_unique<refinecut::RefineCut>(settings, has_model);
          },
          refinecut::RunTask};
}

}  // namespace cineloom
