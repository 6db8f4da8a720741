#include "bench/coinve_marks.h"

#include <algorithm>

#include "bench/statistics.h"
#include "text/strings.h"

namespace cineloom::judging::coinve {
namespace {

struct MetricName {
  std::string_view name;
  std::string_view dimension;
};

// All but the last are shares of right answers; that one is a mean score.
constexpr auto kMetricNames = std::to_array<MetricName>({
    {"Semantic Accuracy", "Editing Accuracy"},
    {"Scope Accuracy", "Editing Accuracy"},
    {"Edit Persistence", "Editing Accuracy"},
    {"Appearance Naturalness", "Physical Naturalness"},
    {"Motion Naturalness", "Physical Naturalness"},
    {"Scale Consistency", "Physical Naturalness"},
    {"Content Preservation", "Semantic Preservation"},
});
constexpr size_t kPreservation = kMetricNames.size() - 1;

// The count of metrics for an unknown one.
size_t MetricOf(const Entry& entry) {
  return std::ranges::find(kMetricNames, AsText(entry["metric"]), &MetricName::name) -
         kMetricNames.begin();
}

bool IsAmong(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::count(spellings, text) > 0;
}

std::string YesOrNo(const Json& value) {
  std::string text = AsciiLower(Stripped(AsText(value)));
  if (IsAmong(text, {"true", "1", "correct"})) return "yes";
  if (IsAmong(text, {"false", "0", "incorrect"})) return "no";
  return text;
}

std::string Choice(const Json& value) {
  std::string text = AsciiLower(Collapsed(AsText(value)));
  if (IsAmong(text, {"a and b", "b and a", "a, b", "b, a", "a,b", "b,a", "a&b", "b&a"}))
    return "both";
  return text;
}

struct Tally {
  void Add(const Case& one, Unscored unscored) {
    for (const Entry& entry : one.entries) {
      if (!IsInTotals(entry)) continue;
      const std::optional<double> mark = Mark(entry);
      ++questions;
      if (mark) ++scored;
      if (!mark && unscored == Unscored::kLeftOut) continue;
      const size_t metric = MetricOf(entry);
      const bool is_right = metric != kPreservation && mark == 1.0;
      ++counted[metric];
      if (metric == kPreservation) {
        preservation += mark.value_or(0);
      } else {
        ++accuracy_counted;
      }
      right[metric] += is_right ? 1 : 0;
      accuracy_right += is_right ? 1 : 0;
    }
  }

  Json Raw(size_t metric) const {
    if (counted[metric] == 0) return nullptr;
    return (metric == kPreservation ? preservation : right[metric]) / counted[metric];
  }

  bool IsAllRight() const { return accuracy_counted > 0 && accuracy_right == accuracy_counted; }

  std::array<int, kMetricNames.size()> counted{};
  std::array<int, kMetricNames.size()> right{};
  double preservation = 0;
  int accuracy_counted = 0;
  int accuracy_right = 0;
  int questions = 0;
  int scored = 0;
};

Json PooledMetrics(const Tally& tally) {
  Json metrics;
  for (size_t metric = 0; metric < kMetricNames.size(); ++metric) {
    const Json raw = tally.Raw(metric);
    const double scale = metric == kPreservation ? 10 : 100;
    Json& one = metrics[kMetricNames[metric].name] = {
        {"score_raw", RoundedOrNull(raw, 6)},
        {"score_100", raw.is_null() ? raw : Json(Rounded(raw.get<double>() * scale, 4))},
        {"num_questions", tally.counted[metric]}};
    if (metric != kPreservation) one["num_correct"] = tally.right[metric];
  }
  return metrics;
}

Json Dimensions(const Json& metrics) {
  Json names;
  for (const MetricName& metric : kMetricNames) names[metric.dimension].push_back(metric.name);
  Json dimensions;
  for (const auto& [dimension, members] : names.items()) {
    std::vector<Json> scores;
    for (const Json& name : members) {
      const Json& score = metrics.at(name.get<std::string>()).at("score_100");
      if (!score.is_null()) scores.push_back(score);
    }
    dimensions[dimension] = {{"score_100", RoundedOrNull(MeanOfNumbers(scores), 4)},
                             {"num_metrics", scores.size()},
                             {"metrics", members}};
  }
  return dimensions;
}

}  // namespace

std::optional<double> Mark(const Entry& entry) {
  constexpr double kBestScore = 10;
  if (!entry.IsAnswered()) return std::nullopt;
  const Json& answer = entry["model_answer"];
  if (entry.type->form == QuestionType::Form::kScore) {
    const std::optional<double> score = AsNumber(answer);
    return score ? std::optional(std::clamp(*score, 0.0, kBestScore)) : std::nullopt;
  }
  const Json& expected = entry["expected_answer"];
  if (expected.is_null()) return std::nullopt;
  const auto spelling = entry.type->form == QuestionType::Form::kChoice ? Choice : YesOrNo;
  return spelling(answer) == spelling(expected) ? 1 : 0;
}

bool IsInTotals(const Entry& entry) { return MetricOf(entry) < kMetricNames.size(); }

Json Statistics(const Checklist& checklist, Unscored unscored) {
  Tally pooled;
  int all_right = 0;
  for (const Case& one : checklist.cases()) {
    pooled.Add(one, unscored);
    Tally own;
    own.Add(one, unscored);
    if (own.IsAllRight()) ++all_right;
  }
  const size_t cases = checklist.cases().size();
  const double ratio = all_right / static_cast<double>(cases);
  const Json metrics = PooledMetrics(pooled);
  return {{"summary",
           {{"total_cases", cases},
            {"total_questions", pooled.questions},
            {"answered_questions", pooled.scored},
            {"failed_questions", pooled.questions - pooled.scored}}},
          {"metrics", metrics},
          {"dimensions", Dimensions(metrics)},
          {"case_all_correct",
           // A constant of the official format.
           {{"definition",
             "All Editing Accuracy + Physical Naturalness questions in a case are correct "
             "(Content Preservation excluded)"},
            {"num_cases_all_correct", all_right},
            {"total_cases", cases},
            {"ratio", Rounded(ratio, 6)},
            {"ratio_100", Rounded(ratio * 100, 4)}}}};
}

Json PerCase(const Checklist& checklist) {
  Json cases = Json::array();
  for (int index = 0; index < std::ssize(checklist.cases()); ++index) {
    Tally tally;
    tally.Add(checklist.cases()[index], Unscored::kLeftOut);
    Json metrics;
    for (size_t metric = 0; metric < kMetricNames.size(); ++metric) {
      Json& one = metrics[kMetricNames[metric].name];
      one["num_questions"] = tally.counted[metric];
      if (metric != kPreservation) one["num_correct"] = tally.right[metric];
      one["score_raw"] = tally.Raw(metric);
    }
    cases.push_back({{"id", Member(checklist.CaseJson(index), "id")},
                     {"all_correct", tally.IsAllRight() ? 1 : 0},
                     {"ea_pn_correct", tally.accuracy_right},
                     {"ea_pn_total", tally.accuracy_counted},
                     {"metrics", metrics}});
  }
  return {{"total_cases", cases.size()}, {"cases", cases}};
}

}  // namespace cineloom::judging::coinve
