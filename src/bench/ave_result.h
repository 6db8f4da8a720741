#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/ave_samples.h"
#include "bench/judging_outputs.h"

namespace cineloom::judging::ave {

// What a result's parts rest on. An empty key is unknown, and agrees with any other.
struct ResultKeys {
  // For the judge's parts.
  std::string judge;
  std::string texts;
  // For the objective metrics.
  std::string weights;
  // For both.
  std::string videos;
};

// One sample's result as its parts come in, and its folder.
class SampleResult {
 public:
  // `sample` must outlive this.
  SampleResult(const Sample& sample, std::filesystem::path folder);

  // Takes the finished parts of an earlier eval_result.json whose keys agree. `judge` is this
  // run's, or null. Throws Error(kUsage).
  void Resume(const ResultKeys& keys, const Json& judge);

  bool HasChecklist() const { return checklist_.at("enabled"); }
  bool HasRealism() const { return realism_.at("enabled"); }
  bool HasMetric(std::string_view metric) const { return details_.contains(metric); }
  // Whether it resumed answers that some other program or run got from an unknown judge.
  bool IsOnTrust() const { return IsTruthy(Member(provenance_, "on_trust")); }
  const Json& judge() const { return Member(provenance_, "judge_record"); }

  // `output` is that of JudgeChecklist or JudgeRealism, or at least has its `error`.
  void SetChecklist(const Json& questions, const Json& output);
  void SetRealism(const Json& output);
  // For a checklist that has no questions, or a sample that cannot be judged at all.
  void WithholdChecklist(const std::string& cause);

  // `detail` has the `score`, and may have a `warning` and `details`.
  void SetMetric(std::string_view metric, const Json& detail);

  // The content of eval_result.json.
  Json Row() const;
  void Write() const;

  const std::vector<Unanswered>& unanswered() const { return unanswered_; }

 private:
  std::filesystem::path ChecklistFile() const { return folder_ / "llm/llm_evaluation.json"; }
  std::filesystem::path RealismFile() const {
    return folder_ / "llm/realism/realism_evaluation.json";
  }
  void NoteUnanswered(std::string question, std::string text, std::string cause);

  const Sample& sample_;
  std::filesystem::path folder_;
  Json provenance_ = Json::object();
  // Members of the row.
  Json checklist_;
  Json realism_;
  Json details_ = Json::object();
  // The content of those two files; null to leave one alone.
  Json checklist_file_;
  Json realism_file_;
  std::vector<Unanswered> unanswered_;
};

}  // namespace cineloom::judging::ave
