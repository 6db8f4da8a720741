#include "bench/cinebench_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "bench/cinebench_metrics.h"
#include "bench/score_tables.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::cinebench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kScoresFormatVersion = 1;

bool IsReported(const Metric& metric, const ReportSettings& settings) {
  return metric.key != "cq" || !settings.judge.empty();
}

Json CountsOf(const Marks& marks, const ReportSettings& settings) {
  Json counts;
  const auto add = [&](const char* key, bool counted) {
    counts[key] = counts[key].is_null() ? int{counted} : counts[key].get<int>() + int{counted};
  };
  for (const Mark& mark : marks) {
    const bool refused = mark.status == Mark::Status::kRefused;
    add("tasks", true);
    add("possible", mark.task->feasible);
    add("adversarial", !mark.task->feasible);
    add("compiled", mark.status == Mark::Status::kCompiled);
    add("refused_possible", refused && mark.task->feasible);
    add("refused_adversarial", refused && !mark.task->feasible);
    add("errors", mark.status == Mark::Status::kError);
    if (settings.judge.empty()) continue;
    add("cq_valid", mark.judgement.kind == Judgement::Kind::kValid);
    add("cq_invalid", mark.judgement.kind == Judgement::Kind::kInvalid);
    add("cq_no_video", mark.judgement.kind == Judgement::Kind::kNoVideo);
  }
  return counts;
}

Json SummaryOf(const Marks& marks, const ReportSettings& settings) {
  Json summary = CountsOf(marks, settings);
  Json denominators;
  Json intervals;
  for (const Metric& metric : Metrics()) {
    if (!IsReported(metric, settings)) continue;
    const std::vector<Portion> portions = PortionsOf(metric, marks);
    const std::optional<Measured> measured = MeasureRatio(portions, metric.scale, settings.seed);
    summary[metric.key] = measured ? Json(Rounded(measured->value, 2)) : Json();
    denominators[metric.key] = portions.size();
    intervals[metric.key] =
        measured ? Json{Rounded(measured->low, 2), Rounded(measured->high, 2)} : Json();
  }
  summary["denominators"] = std::move(denominators);
  summary["intervals"] = std::move(intervals);
  return summary;
}

Json TaskRow(const Mark& mark, const ReportSettings& settings) {
  constexpr std::array kStatuses{"compiled", "refused", "error"};
  const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  const auto if_possible = [&](int count) { return mark.task->feasible ? Json(count) : Json(); };
  Json row{{"id", mark.task->id},
           {"feasible", mark.task->feasible},
           {"status", kStatuses.at(static_cast<size_t>(mark.status))}};
  for (const char* key : {"precision", "recall", "f1", "tcs", "cq"}) {
    const Metric& metric = MetricNamed(key);
    const std::optional<Portion> portion = metric.portion(mark);
    if (IsReported(metric, settings))
      row[key] = portion ? Json(Rounded(portion->part * metric.scale, 2)) : Json();
  }
  row["output_shots"] = if_possible(mark.agreement.output_shots);
  row["reference_shots"] = if_possible(mark.agreement.reference_shots);
  row["shared_shots"] = if_possible(mark.agreement.shared_shots);
  row["tags"] = mark.task->tags;
  row["instruction"] = mark.task->instruction;
  row["reason"] = text(mark.reason);
  if (!settings.judge.empty()) row["cq_note"] = text(mark.judgement.note);
  return row;
}

Json FlatSummary(const Json& tag, const Json& summary) {
  Json row{{"tag", tag}};
  for (const auto& [key, value] : summary.items()) {
    if (value.is_object()) continue;
    row[key] = value;
    if (!summary["intervals"].contains(key)) continue;
    const Json& interval = summary["intervals"][key];
    row[key + "_low"] = interval.is_null() ? Json() : interval[0];
    row[key + "_high"] = interval.is_null() ? Json() : interval[1];
  }
  return row;
}

std::string Figure(const Json& value) {
  return value.is_null() ? "-" : fmt::format("{:.2f}", value.get<double>());
}

std::string FormatMetrics(const Json& summary) {
  std::vector<std::vector<std::string>> rows{{"", "score", "95% interval", "tasks"}};
  for (const Metric& metric : Metrics()) {
    if (!summary.contains(metric.key)) continue;
    const Json& interval = summary["intervals"][metric.key];
    rows.push_back({std::string(metric.label), Figure(summary[metric.key]),
                    interval.is_null() ? "" : Figure(interval[0]) + " to " + Figure(interval[1]),
                    summary["denominators"][metric.key].dump()});
  }
  return FormatTextTable(rows);
}

std::string FormatTags(const Json& by_tag) {
  if (by_tag.empty()) return "";
  std::vector<std::vector<std::string>> rows{
      {"tag", "tasks", "F1", "TCS", "ARR", "wrongful", "ESR"}};
  for (const auto& [tag, summary] : by_tag.items()) {
    rows.push_back({OneLine(tag), summary["tasks"].dump()});
    for (const char* key : {"f1", "tcs", "arr", "wrongful_refusal_rate", "esr"})
      rows.back().push_back(Figure(summary[key]));
  }
  return "\n" + FormatTextTable(rows);
}

std::string FormatErrors(const Marks& marks) {
  constexpr int kMostLines = 10;
  std::string text;
  int count = 0;
  for (const Mark& mark : marks) {
    if (mark.status == Mark::Status::kError && ++count <= kMostLines)
      text += fmt::format("  error in {}: {}\n", mark.task->id, mark.reason);
  }
  if (count > kMostLines) text += fmt::format("  and {} more in tasks.csv\n", count - kMostLines);
  return text.empty() ? text : "\n" + text;
}

std::string FormatScores(const Json& scores, const Marks& marks) {
  const Json& summary = scores["summary"];
  std::string text = fmt::format("CineBench on {}: {} possible and {} adversarial\n{}",
                                 Counted(summary["tasks"], "task"), summary["possible"].dump(),
                                 summary["adversarial"].dump(), FormatMetrics(summary));
  if (summary.contains("cq")) {
    text += fmt::format(
        "  CQ is by {}; it leaves out {} without a valid reply, and {} without a "
        "video\n",
        scores["judge"].get<std::string>(), Counted(summary["cq_invalid"], "edit"),
        summary["cq_no_video"].dump());
  }
  return text + FormatTags(scores["by_tag"]) + FormatErrors(marks);
}

}  // namespace

std::string WriteScores(const Marks& marks, const ReportSettings& settings,
                        const std::filesystem::path& folder) {
  Json tasks = Json::array();
  Json task_rows = Json::array();
  std::map<std::string, Marks> tagged;
  for (const Mark& mark : marks) {
    tasks.push_back(TaskRow(mark, settings));
    task_rows.emplace_back(tasks.back())["tags"] = fmt::to_string(fmt::join(mark.task->tags, ";"));
    for (const std::string& tag : mark.task->tags) tagged[tag].push_back(mark);
  }
  const Json summary = SummaryOf(marks, settings);
  Json by_tag = Json::object();
  Json summary_rows = Json::array({FlatSummary("(all)", summary)});
  for (const auto& [tag, some] : tagged)
    summary_rows.push_back(FlatSummary(tag, by_tag[tag] = SummaryOf(some, settings)));
  const Json scores{
      {"format_version", kScoresFormatVersion},
      {"benchmark", "cinebench"},
      {"judge", settings.judge.empty() ? Json() : Json(settings.judge)},
      {"bootstrap", {{"level", 0.95}, {"resamples", kBootstrapResamples}, {"seed", settings.seed}}},
      {"summary", summary},
      {"by_tag", by_tag},
      {"tasks", tasks}};
  MakeFolders(folder);
  PublishFile(folder / "summary.csv", FormatCsvTable(summary_rows));
  PublishFile(folder / "tasks.csv", FormatCsvTable(task_rows));
  PublishFile(folder / "scores.json", FormatJsonFile(scores));
  return FormatScores(scores, marks);
}

}  // namespace cineloom::cinebench
