#include "bench/ave.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "bench/ave_checklist.h"
#include "bench/ave_imports.h"
#include "bench/ave_judge.h"
#include "bench/ave_result.h"
#include "bench/ave_summary.h"
#include "bench/benchmark_settings.h"
#include "bench/judging.h"
#include "bench/objective_metrics.h"
#include "inputs/ids.h"
#include "schema/llm.pb.h"
#include "text/strings.h"
#include "weights/toolkit.h"

namespace cineloom::judging::ave {
namespace {

namespace fs = std::filesystem;

// A sample's units. The last two are named as their metrics.
enum Part { kChecklist, kRealism, kAudioSimilarity, kSubjectConsistency };
constexpr auto kPartNames =
    std::to_array<const char*>({"checklist", "realism", "audio_similarity", "subject_consistency"});

Json DetailOf(const ObjectiveScore& measured) {
  Json detail{{"score", measured.score ? Json(*measured.score) : Json()}};
  if (!measured.warning.empty()) detail["warning"] = measured.warning;
  for (const auto& [name, value] : measured.details)
    detail["details"][name] = std::visit([](const auto& held) { return Json(held); }, value);
  return detail;
}

Json NoValue(const std::string& cause) { return {{"score", nullptr}, {"warning", cause}}; }

std::string RunPart(const std::string& packed, const Workbench& bench) {
  const Json input = Unpacked(packed);
  const int part = input.at("part");
  if (part == kChecklist) return Packed(JudgeChecklist(input, bench));
  if (part == kRealism) return Packed(JudgeRealism(input, bench));
  const std::string edited = input.at("edited");
  return Packed(
      DetailOf(part == kAudioSimilarity
                   ? AudioSimilarity(input.at("source").get<std::string>(), edited)
                   : SubjectConsistency(edited, &bench.toolkit.scenery(), bench.checkpoint)));
}

BenchmarkWork WorkOn(Part part, Json input) {
  input["part"] = static_cast<int>(part);
  return {Packed(input), part == kChecklist || part == kRealism, 0, part};
}

std::vector<Sample> OpenSamples(const BenchmarkSettings& settings) {
  if (!settings.Has("input") && settings.job_file().empty())
    settings.Fail("INPUT_ROOT is missing; see --help");
  settings.Require("input");
  settings.Require("model-name");
  const std::string model_name = settings.Text("model-name");
  for (const std::string_view folder : Split(model_name, '/')) CheckId(folder);
  return ReadSamples(settings.Path("input"), model_name);
}

struct SampleState {
  SampleResult result;
  // As NormalQuestions gives them.
  Json questions;
  // Whether this run computed or paid for anything.
  bool worked = false;
};

class AveCompass : public Benchmark {
 public:
  AveCompass(const BenchmarkSettings& settings, bool has_model)
      : samples_(OpenSamples(settings)),
        prompts_(kPrompts, settings),
        imports_(ReadImports(settings.Path("objective"), samples_)),
        imports_name_(Printable(settings.Path("objective").filename())),
        import_advice_(settings.Spelt("objective") + " merges values computed elsewhere"),
        out_(settings.out()),
        name_(settings.Has("name") ? settings.Text("name") : "ave_compass_eval"),
        asks_(has_model),
        measures_(!settings.Flag("no-objective")) {
    CheckId(name_);
    if (!measures_ && !asks_ && !settings.Has("objective")) {
      settings.Fail(
          fmt::format("{} leaves nothing to do without a judge; --llm judge-ave-compass "
                      "is the official one",
                      settings.Spelt("no-objective")));
    }
    for (const Sample& sample : samples_)
      states_.push_back({{sample, out_ / AsText(sample.identity.at("id"))}, {}, false});
  }

  bool AsksModel() const override { return asks_; }

  bool UsesWeightsFor(std::string_view role) const override {
    for (size_t item = 0; measures_ && role == "scenery" && item < samples_.size(); ++item) {
      if (IsRouted(samples_[item].category, kPartNames[kSubjectConsistency]) &&
          !imports_.values[item].contains(kPartNames[kSubjectConsistency]))
        return true;
    }
    return false;
  }

  std::vector<std::string> Prepare(const BenchmarkSetup& setup) override {
    ResultKeys keys;
    if (asks_) {
      const Server& server = setup.reasoner.servers().at(kAgent);
      judge_ = prompts_.Record(server);
      keys.judge = prompts_.Key(server);
    } else {
      setup.notes.emplace_back(
          "no judge is asked for checklists or realism; --llm judge-ave-compass is the official "
          "one");
    }
    if (measures_ && !setup.estimate) keys.weights = FindWeights(setup);
    std::ranges::copy(imports_.notes, std::back_inserter(setup.notes));

    std::vector<std::string> ids;
    int on_trust = 0;
    for (size_t item = 0; item < samples_.size(); ++item) {
      const Sample& sample = samples_[item];
      ids.push_back(Printable(sample.name));
      if (!sample.fault.empty()) continue;
      keys.videos = KeyOfFiles({sample.source, sample.edited});
      keys.texts = KeyOfFiles({sample.instruction_file, sample.checklist_file});
      SampleResult& result = states_[item].result;
      result.Resume(keys, judge_);
      if (judge_.is_null() && !result.judge().is_null()) earlier_judge_ = result.judge();
      if (result.IsOnTrust()) ++on_trust;
    }
    if (on_trust > 0) {
      setup.notes.push_back(fmt::format(
          "the eval_result.json of {} came with answers whose judge and prompts are not known",
          Counted(on_trust, "sample")));
    }
    return ids;
  }

  std::vector<BenchmarkWork> Begin(int item) override {
    const Sample& sample = samples_[item];
    SampleResult& result = states_[item].result;
    std::vector<BenchmarkWork> works;
    if (!sample.fault.empty()) {
      result.WithholdChecklist(sample.fault);
      result.SetRealism({{"error", sample.fault}});
      return works;
    }
    if (asks_ && !result.HasChecklist()) BeginChecklist(item, works);
    if (asks_ && !result.HasRealism())
      works.push_back(WorkOn(kRealism, RealismInput(sample, prompts_)));
    for (const std::string metric : Routing().at(sample.category)) BeginMetric(item, metric, works);
    return works;
  }

  std::vector<BenchmarkWork> Take(int item, const BenchmarkWork& work,
                                  const BenchmarkResult& result) override {
    SampleState& state = states_[item];
    const Json output =
        result.failure.empty() ? Unpacked(result.output) : Json{{"error", result.failure}};
    state.worked = state.worked || output.value("paid", true);
    if (work.tag == kChecklist) {
      state.result.SetChecklist(state.questions, output);
    } else if (work.tag == kRealism) {
      state.result.SetRealism(output);
    } else {
      state.result.SetMetric(kPartNames.at(work.tag),
                             result.failure.empty() ? output : NoValue(result.failure));
    }
    return {};
  }

  ItemVerdict End(int item) override {
    const SampleState& state = states_[item];
    state.result.Write();
    const Json row = state.result.Row();
    const auto figure = [&](const char* part) {
      const Json& score = Member(row.at(part), "raw_score");
      return score.is_null() ? "-" : AsText(score);
    };
    ItemVerdict verdict{
        fmt::format("Editing Intent {}, realism {}", figure("checklist"), figure("realism")),
        !state.worked,
        {},
        CountCauses(state.result.unanswered())};
    if (!samples_[item].fault.empty()) verdict.failures = {samples_[item].fault};
    if (const Json& realism = row.at("realism");
        realism.contains("warning") && Member(realism, "success") == true)
      verdict.warnings.push_back(AsText(realism["warning"]));
    return verdict;
  }

  std::string Write() override {
    Json results = Json::array();
    ScoreSheet sheet{"ave-compass", asks_ ? judge_ : earlier_judge_, {}, {}, {}};
    bool judged = asks_;
    for (const SampleState& state : states_) {
      results.push_back(state.result.Row());
      std::vector<Unanswered> unanswered = state.result.unanswered();
      judged = judged || (unanswered.empty() && state.result.HasChecklist());
      // The units end in any order.
      std::ranges::stable_partition(
          unanswered, [](const Unanswered& one) { return one.question != "realism"; });
      std::ranges::move(unanswered, std::back_inserter(sheet.unanswered));
    }
    const std::string stem = fmt::format("{}_{}_eval_results", name_, TimeNow("%Y-%m-%d-%H-%M-%S"));
    PublishJson(out_ / (stem + ".json"), {{"timestamp", TimeNow("%Y-%m-%dT%H:%M:%S")},
                                          {"routing", Routing()},
                                          {"aggregation", Aggregate(results)},
                                          {"modules",
                                           {{"objective", measures_ || !imports_name_.empty()},
                                            {"llm", judged},
                                            {"checklist", judged},
                                            {"realism", judged}}},
                                          {"results", results}});
    PublishFile(out_ / (stem + ".csv"), ResultsCsv(results));
    sheet.tables = SummaryTables(results);
    sheet.more = {{"results_file", stem + ".json"}, {"missing_metrics", MissingMetrics(results)}};
    return WriteScoreSheet(sheet, 2, out_);
  }

 private:
  // Gives the key of the objective metrics.
  std::string FindWeights(const BenchmarkSetup& setup) {
    if (UsesWeightsFor("scenery")) setup.toolkit = ChooseScoringToolkit(setup.weights);
    for (const Lack& lack : setup.toolkit.lacks()) setup.notes.push_back(lack.text());
    has_dinov2_ = setup.toolkit.has_scenery();
    if (!has_dinov2_) return "";
    return KeyBuilder()
        .Add(kObjectiveMetricsVersion)
        .Add(setup.toolkit.scenery().digest())
        .Finish();
  }

  void BeginChecklist(int item, std::vector<BenchmarkWork>& works) {
    const Sample& sample = samples_[item];
    SampleState& state = states_[item];
    const Json& written = Member(sample.checklist, "questions");
    if (!written.is_array() || written.empty()) {
      state.result.WithholdChecklist(Printable(sample.checklist_file) + " lists no \"questions\"");
      return;
    }
    try {
      state.questions = NormalQuestions(written);
      works.push_back(WorkOn(kChecklist, ChecklistInput(sample, state.questions, prompts_)));
    } catch (const Error& error) {
      state.result.SetChecklist(written, {{"error", error.what()}});
    }
  }

  void BeginMetric(int item, const std::string& metric, std::vector<BenchmarkWork>& works) {
    SampleResult& result = states_[item].result;
    if (const auto given = imports_.values[item].find(metric);
        given != imports_.values[item].end()) {
      result.SetMetric(metric,
                       {{"score", given->second}, {"details", {{"imported_from", imports_name_}}}});
    }
    if (!measures_ || result.HasMetric(metric)) return;
    const Json videos{{"source", fs::absolute(samples_[item].source).native()},
                      {"edited", fs::absolute(samples_[item].edited).native()}};
    if (metric == kPartNames[kAudioSimilarity]) {
      works.push_back(WorkOn(kAudioSimilarity, videos));
    } else if (metric != kPartNames[kSubjectConsistency]) {
      result.SetMetric(metric, NoValue("Cineloom does not run its model; " + import_advice_));
    } else if (has_dinov2_) {
      works.push_back(WorkOn(kSubjectConsistency, videos));
    } else {
      result.SetMetric(metric, NoValue("the weights of DINOv2 are missing"));
    }
  }

  std::vector<Sample> samples_;
  JudgePrompts prompts_;
  Imports imports_;
  std::string imports_name_;
  std::string import_advice_;
  fs::path out_;
  std::string name_;
  bool asks_;
  bool measures_;
  bool has_dinov2_ = false;
  // This run's, and that of resumed results.
  Json judge_;
  Json earlier_judge_;
  std::deque<SampleState> states_;
};

}  // namespace
}  // namespace cineloom::judging::ave

namespace cineloom {

BenchmarkKind AveCompassBenchmark() {
  return {"ave-compass",
          "INPUT_ROOT --model-name NAME --out SCORES",
          "sample",
          judging::kAgent,
          {{"input", "PATH", "INPUT_ROOT, which holds the four input folders"},
           {"model-name", "NAME", "the editing system's name in the results"},
           {"name", "PREFIX", "of the results files (default: ave_compass_eval)"},
           {"objective", "FILE", "objective metrics that were computed elsewhere"},
           {"no-objective", "", "compute no objective metric"},
           {"prompt-dir", "DIR", "the official modules/llm/prompts, in place of Cineloom's own"}},
          "input",
          [](const BenchmarkSettings& settings, bool has_model) -> std::unique_ptr<Benchmark> {
            return std::make_unique<judging::ave::AveCompass>(settings, has_model);
          },
          judging::ave::RunPart};
}

}  // namespace cineloom
