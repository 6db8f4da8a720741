#include "bench/coinve.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>

#include "base/files.h"
#include "bench/benchmark_settings.h"
#include "bench/coinve_folder.h"
#include "bench/coinve_judge.h"
#include "bench/coinve_marks.h"
#include "bench/judging.h"
#include "schema/llm.pb.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::judging::coinve {
namespace {

namespace fs = std::filesystem;

constexpr int kUsualRounds = 10;
constexpr int kMostRounds = 1000;
constexpr double kUsualWaitSeconds = 30;
constexpr double kLongestWaitSeconds = 3600;
constexpr double kFirstPauseSeconds = 0.5;

std::vector<PromptName> PromptsOfTypes() {
  const auto names = std::views::transform(kQuestionTypes, &QuestionType::prompt);
  return {names.begin(), names.end()};
}

fs::path ChecklistPath(const BenchmarkSettings& settings) {
  settings.Require("input");
  return settings.Path("input");
}

std::string HeadOf(std::string_view reply) {
  constexpr int kCharacters = 400;
  std::string_view rest = reply;
  for (int count = 0; count < kCharacters && !rest.empty(); ++count) TakeCodePoint(rest);
  return std::string(reply.substr(0, reply.size() - rest.size()));
}

// One type's questions in one case, through their rounds.
struct Batch {
  BatchRequest request;
  int round = 0;
  // The rounds that count against the limit.
  int rounds_used = 0;
};

struct CaseState {
  std::array<Batch, kQuestionTypes.size()> batches;
  // The latest for each question.
  std::map<const Json*, std::string> causes;
  bool paid = false;
};

class Coinve : public Benchmark {
 public:
  Coinve(const BenchmarkSettings& settings, bool has_model)
      : input_(ChecklistPath(settings)),
        job_file_(settings.job_file()),
        checklist_(input_, settings.Path("gen-video-dir")),
        prompts_(PromptsOfTypes(), settings),
        folder_(settings.out(), input_, checklist_),
        most_rounds_(settings.Count("max-rounds", kMostRounds, kUsualRounds)),
        wait_seconds_(settings.Number("round-wait", kLongestWaitSeconds, kUsualWaitSeconds)),
        states_(checklist_.cases().size()) {
    int open = 0;
    for (const Case& one : checklist_.cases()) {
      for (const Entry& entry : one.entries) ++(entry.IsAnswered() ? given_ : open);
    }
    if (settings.Flag("only-aggregate") || most_rounds_ == 0 || open == 0) return;
    // A checklist that brings answers can be added up without a judge.
    if (!has_model && given_ > 0) return;
    settings.Require("gen-video-dir");
    if (const fs::path videos = settings.Path("gen-video-dir"); !IsFolder(videos) && given_ == 0)
      settings.Fail(Printable(videos) + " is not a folder; give the one that holds ID.mp4");
    if (!has_model) {
      settings.Fail(fmt::format(
          "coinve needs a judge: --llm judge-coinve is the official one. {} only adds up the "
          "answers that there are",
          settings.Spelt("only-aggregate")));
    }
    asks_ = true;
  }

  bool AsksModel() const override { return asks_; }

  std::vector<std::string> Prepare(const BenchmarkSetup& setup) override {
    std::string judge_key;
    if (asks_) {
      const Server& server = setup.reasoner.servers().at(kAgent);
      judge_ = prompts_.Record(server);
      judge_key = prompts_.Key(server);
    } else {
      setup.notes.emplace_back("no judge is asked; the stored answers are added up");
    }
    if (asks_ && given_ > 0) {
      setup.notes.push_back(fmt::format("the checklist came with {}, of an unknown judge",
                                        Counted(given_, "answer")));
    }
    std::vector<std::string> ids;
    std::map<std::string, BatchKeys> keys;
    for (const Case& one : checklist_.cases()) {
      ids.push_back(one.name);
      const std::string alone = KeyOfVideos({one.edited_video});
      const std::string both = KeyOfVideos({SourceOf(one), one.edited_video});
      for (const QuestionType& type : kQuestionTypes)
        keys[BatchName(one, type)] = {judge_key, type.needs_source ? both : alone};
    }
    std::ranges::move(folder_.Resume(keys), std::back_inserter(setup.notes));
    return ids;
  }

  std::vector<BenchmarkWork> Begin(int item) override {
    std::vector<BenchmarkWork> works;
    for (int type = 0; asks_ && type < std::ssize(kQuestionTypes); ++type) {
      Batch& batch = states_[item].batches[type] = {FirstRequest(item, kQuestionTypes[type])};
      if (batch.request.entries.empty()) continue;
      const std::string missing = MissingVideo(checklist_.cases()[item], kQuestionTypes[type]);
      if (missing.empty()) {
        works.push_back({PackBatch(batch.request), true, 0, type});
        continue;
      }
      // The official files tell of it once for every round.
      while (++batch.round <= most_rounds_) NoteErrors(item, batch, missing, "");
    }
    return works;
  }

  std::vector<BenchmarkWork> Take(int item, const BenchmarkWork& work,
                                  const BenchmarkResult& result) override {
    Batch& batch = states_[item].batches[work.tag];
    ++batch.round;
    if (!result.failure.empty()) {
      NoteErrors(item, batch, result.failure, "");
      return {};
    }
    const BatchReply reply(result.output);
    states_[item].paid = states_[item].paid || reply.paid;
    const size_t asked = batch.request.entries.size();
    if (reply.replied) {
      NoteErrors(item, batch, StoreAnswers(reply.text, batch.request.entries), HeadOf(reply.text));
    } else {
      NoteErrors(item, batch, reply.text, "");
    }
    if (reply.counts) ++batch.rounds_used;
    const size_t left = batch.request.entries.size();
    if (left == 0 || reply.hopeless || batch.rounds_used >= most_rounds_) return {};
    batch.request.attempt = left == asked ? batch.request.attempt + 1 : 0;
    return {{PackBatch(batch.request), true, reply.paid ? wait_seconds_ : 0, work.tag}};
  }

  ItemVerdict End(int item) override {
    const Case& one = checklist_.cases()[item];
    ItemVerdict verdict{{}, !states_[item].paid, one.warnings, one.faults};
    // Another run could answer the first kind, but not score the second.
    std::vector<Unanswered> unanswered;
    std::vector<Unanswered> unscored;
    for (const Entry& entry : one.entries) {
      if (!IsInTotals(entry)) {
        verdict.warnings.push_back(fmt::format("{} has the unknown metric {}, and is in no total",
                                               Label(entry), QuoteValue(AsText(entry["metric"]))));
      } else if (!Mark(entry)) {
        (entry.IsAnswered() || !asks_ ? unscored : unanswered).push_back(Explain(item, entry));
      }
    }
    std::ranges::move(CountCauses(unanswered), std::back_inserter(verdict.failures));
    std::ranges::move(CountCauses(unscored), std::back_inserter(verdict.warnings));
    verdict.detail = Counted(std::ranges::count_if(one.entries, &Entry::IsAnswered), "answer");
    return verdict;
  }

  std::string Write() override {
    std::vector<Unanswered> unscored;
    for (int item = 0; item < std::ssize(states_); ++item) {
      for (const Entry& entry : checklist_.cases()[item].entries) {
        if (IsInTotals(entry) && !Mark(entry)) unscored.push_back(Explain(item, entry));
      }
    }
    return folder_.Write(judge_, std::move(errors_), std::move(unscored));
  }

 private:
  // Answers about a video that has gone must not count for the system that lacks it.
  std::string KeyOfVideos(std::initializer_list<fs::path> videos) const {
    if (!asks_) return "";
    const std::string key = KeyOfFiles(videos);
    return key.empty() ? "missing" : key;
  }

  // Officially it is relative to the working directory, which a job file cannot choose.
  fs::path SourceOf(const Case& one) const {
    for (const fs::path& base : {fs::path(), input_.parent_path(), job_file_.parent_path()}) {
      if (FileExists(base / one.source_video)) return fs::absolute(base / one.source_video);
    }
    return {};
  }

  std::string MissingVideo(const Case& one, const QuestionType& type) const {
    if (!FileExists(one.edited_video))
      return "there is no edited video " + Printable(one.edited_video);
    if (!type.needs_source || !SourceOf(one).empty()) return "";
    return one.source_video.empty() ? "the case has no \"src_video\""
                                    : "there is no source video " + Printable(one.source_video);
  }

  BatchRequest FirstRequest(int item, const QuestionType& type) {
    const Case& one = checklist_.cases()[item];
    BatchRequest request{BatchName(one, type),
                         prompts_.Text(type.prompt.own),
                         type.needs_source ? SourceOf(one) : fs::path(),
                         fs::absolute(one.edited_video),
                         {},
                         0,
                         std::min(kFirstPauseSeconds, wait_seconds_)};
    for (const Entry& entry : one.entries) {
      if (entry.type != &type || entry.IsAnswered()) continue;
      if (entry["question"].is_null()) {
        states_[item].causes[entry.json] = "the checklist gives it no \"question\"";
      } else {
        request.entries.push_back(entry);
      }
    }
    return request;
  }

  // Leaves in `entries` those that are still unanswered, and says why they are.
  static std::string StoreAnswers(const std::string& reply, std::vector<Entry>& entries) {
    const std::optional<std::vector<GivenAnswer>> answers = ParseAnswers(reply, entries.size());
    if (!answers) return "the judge's reply is not JSON that the official scorer can parse";
    for (size_t index = 0; index < entries.size(); ++index) {
      const GivenAnswer& given = (*answers)[index];
      if (given.answer.is_null()) continue;
      (*entries[index].json)["model_answer"] = given.answer;
      (*entries[index].json)["model_reasoning"] = given.reasoning;
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.IsAnswered(); });
    return "the judge's reply has no answer to it";
  }

  void NoteErrors(int item, const Batch& batch, const std::string& cause, const std::string& head) {
    const Case& one = checklist_.cases()[item];
    for (const Entry& entry : batch.request.entries) {
      states_[item].causes[entry.json] = cause;
      errors_.push_back({{"round", batch.round},
                         {"case_idx", item},
                         {"case_id", one.id},
                         {"group_idx", entry.group},
                         {"q_idx", entry.index},
                         {"q_id", entry["id"]},
                         {"q_type", entry.type->name},
                         {"video_a", Member(checklist_.CaseJson(item), "src_video")},
                         {"video_b", one.edited_video.native()},
                         {"error", cause},
                         {"raw_head", head},
                         {"time", TimeNow("%Y-%m-%d %H:%M:%S")}});
    }
  }

  static std::string Label(const Entry& entry) {
    return fmt::format(
        "{} of group {}",
        entry["id"].is_null() ? fmt::format("question {}", entry.index + 1) : AsText(entry["id"]),
        entry.group + 1);
  }

  // For a question without a Mark.
  Unanswered Explain(int item, const Entry& entry) const {
    Unanswered unscored{checklist_.cases()[item].name, Label(entry),
                        MemberText(*entry.json, "question"), "no answer is stored"};
    if (!entry.IsAnswered()) {
      const auto cause = states_[item].causes.find(entry.json);
      if (cause != states_[item].causes.end()) unscored.cause = cause->second;
    } else if (entry.type->form == QuestionType::Form::kScore) {
      unscored.cause = "the score " + QuoteValue(AsText(entry["model_answer"])) + " is no number";
    } else {
      unscored.cause = "the checklist gives it no \"expected_answer\"";
    }
    return unscored;
  }

  fs::path input_;
  fs::path job_file_;
  Checklist checklist_;
  JudgePrompts prompts_;
  ResultFolder folder_;
  int most_rounds_;
  double wait_seconds_;
  std::vector<CaseState> states_;
  // The answers that the checklist itself came with.
  int given_ = 0;
  bool asks_ = false;
  Json judge_;
  std::vector<Json> errors_;
};

}  // namespace
}  // namespace cineloom::judging::coinve

namespace cineloom {

BenchmarkKind CoinveBenchmark() {
  return {"coinve",
          "--input CHECKLIST --gen-video-dir DIR --out-dir SCORES",
          "case",
          judging::kAgent,
          {{"input", "PATH", "the checklist, as JSON or JSON Lines"},
           {"gen-video-dir", "DIR", "the edited videos, each as ID.mp4"},
           {"max-rounds", "N", "how often an unanswered question is asked (default: 10)"},
           {"round-wait", "SECONDS", "between those rounds (default: 30)"},
           {"only-aggregate", "", "ask no judge, and add up the stored answers"},
           {"prompt-dir", "DIR", "the official system_prompts, in place of Cineloom's own"}},
          "",
          [](const BenchmarkSettings& settings, bool has_model) -> std::unique_ptr<Benchmark> {
            return std::make_unique<judging::coinve::Coinve>(settings, has_model);
          },
          judging::coinve::AskBatch};
}

}  // namespace cineloom
