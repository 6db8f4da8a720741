#include "bench/ave_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "bench/ave_samples.h"
#include "text/strings.h"

namespace cineloom::judging::ave {
namespace {

using Rows = std::vector<const Json*>;

constexpr auto kViews = std::to_array<const char*>({"overall", "video", "audio"});
constexpr std::array<std::pair<const char*, const char*>, 4> kChecklistMetrics{
    {{"editing_intent", "Editing Intent"},
     {"instruction_following", "Instruction Following"},
     {"fidelity_preserving", "Fidelity"},
     {"edit_response", "Edit Response"}}};

Rows AllRows(const Json& results) {
  Rows rows;
  rows.reserve(results.size());
  for (const Json& result : results) rows.push_back(&result);
  return rows;
}

// `path` is like "realism/scores/video".
const Json& ValueAt(const Json& result, std::string_view path) {
  const Json* value = &result;
  for (const std::string_view key : Split(path, '/')) value = &Member(*value, key);
  return *value;
}

Json MeanAt(const Rows& rows, std::string_view path) {
  std::vector<Json> values;
  values.reserve(rows.size());
  for (const Json* row : rows) values.push_back(ValueAt(*row, path));
  return MeanOfNumbers(values);
}

int64_t LackingAt(const Rows& rows, std::string_view path) {
  return std::ranges::count_if(rows,
                               [&](const Json* row) { return ValueAt(*row, path).is_null(); });
}

std::string ObjectivePath(std::string_view metric) {
  return fmt::format("objective_scores/{}", metric);
}

Rows RoutedTo(Rows rows, std::string_view metric) {
  std::erase_if(rows, [&](const Json* row) { return !IsRouted(row->at("category"), metric); });
  return rows;
}

Json ByField(const Rows& rows, const char* field, const std::function<Json(const Rows&)>& measure) {
  std::map<std::string, Rows> groups;
  for (const Json* row : rows) groups[row->at(field)].push_back(row);
  Json measured;
  for (const auto& [name, group] : groups) measured[name] = measure(group);
  return measured;
}

Json ThreeWays(const Rows& rows, const std::function<Json(const Rows&)>& measure) {
  return {{"overall", measure(rows)},
          {"by_model", ByField(rows, "model_name", measure)},
          {"by_category", ByField(rows, "category", measure)}};
}

Json MeansOfViews(const Rows& rows, std::string_view path) {
  Json means;
  for (const char* view : kViews) means[view] = MeanAt(rows, fmt::format("{}/{}", path, view));
  return means;
}

Json ObjectiveMeans(const Rows& rows) {
  Json means;
  for (const std::string_view metric : kObjectiveMetrics)
    means[metric] = MeanAt(rows, ObjectivePath(metric));
  return means;
}

Json ChecklistMeans(const Rows& rows) {
  Json means;
  for (const auto& [metric, label] : kChecklistMetrics)
    means[metric] = MeansOfViews(rows, fmt::format("checklist/metrics/{}", metric));
  return means;
}

// Each with the path of its value.
std::vector<std::pair<std::string, std::string>> CsvColumns() {
  std::vector<std::pair<std::string, std::string>> columns;
  const auto add = [&](std::string_view name, std::string path) {
    columns.emplace_back(name, std::move(path));
  };
  for (const char* name : {"id", "sample_id", "model_name", "instruction_id", "case_name",
                           "src_video_name", "edited_video_name", "category", "active_metrics"})
    add(name, name);
  for (const std::string_view metric : kObjectiveMetrics) add(metric, ObjectivePath(metric));
  for (const char* name : {"score", "raw_score", "success"})
    add(fmt::format("checklist_{}", name), fmt::format("checklist/{}", name));
  for (const auto& [metric, label] : kChecklistMetrics) {
    for (const char* view : kViews)
      add(fmt::format("{}_{}", metric, view), fmt::format("checklist/metrics/{}/{}", metric, view));
  }
  for (const char* view : kViews)
    add(fmt::format("realism_{}", view), fmt::format("realism/scores/{}", view));
  add("realism_success", "realism/success");
  add("warnings", "warnings");
  return columns;
}

// As Python's csv writes it. Ids come from videos' names, which may start with a dash, and scripts
// join on them; so unlike CsvTextCell, this changes no text.
std::string OfficialCell(const Json& value, std::string_view joint) {
  if (value.is_null()) return "";
  std::string text = value.is_array() && !joint.empty()
                         ? fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), joint))
                         : AsText(value);
  if (text.find_first_of("\",\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

Json JudgedTable(const Rows& rows) {
  Json table;
  const auto add = [&](const char* label, const std::string& path) {
    const Json means = MeansOfViews(rows, path);
    const int64_t scored = std::ssize(rows) - LackingAt(rows, path + "/overall");
    table.push_back({{"Metric", label},
                     {"Overall", means.at("overall")},
                     {"Video", means.at("video")},
                     {"Audio", means.at("audio")},
                     {"Samples", fmt::format("{} of {}", scored, rows.size())}});
  };
  for (const auto& [metric, label] : kChecklistMetrics)
    add(label, fmt::format("checklist/metrics/{}", metric));
  add("Realism", "realism/scores");
  return table;
}

Json ObjectiveTable(const Rows& rows) {
  Json table;
  for (const std::string_view metric : kObjectiveMetrics) {
    const Rows routed = RoutedTo(rows, metric);
    if (routed.empty()) continue;
    const std::string path = ObjectivePath(metric);
    const Json mean = MeanAt(routed, path);
    table.push_back(
        {{"Metric", metric},
         {"Mean", mean.is_null() ? "missing" : fmt::format("{:.4f}", mean.get<double>())},
         {"Samples",
          fmt::format("{} of {}", std::ssize(routed) - LackingAt(routed, path), routed.size())}});
  }
  return table;
}

Json CategoryTable(const Rows& rows) {
  const Json by_category = ByField(rows, "category", [](const Rows& group) {
    return Json{{"Category", group.front()->at("category")},
                {"Editing Intent", MeanAt(group, "checklist/raw_score")},
                {"Realism", MeanAt(group, "realism/raw_score")},
                {"Samples", group.size()}};
  });
  Json table;
  for (const Json& row : by_category) table.push_back(row);
  return table;
}

Json SampleTable(const Rows& rows) {
  Json table;
  for (const Json* row : rows) {
    Json line{{"Sample", row->at("id")}, {"Category", row->at("category")}};
    for (const auto& [metric, label] : kChecklistMetrics)
      line[label] = ValueAt(*row, fmt::format("checklist/metrics/{}/overall", metric));
    line["Realism"] = ValueAt(*row, "realism/raw_score");
    table.push_back(std::move(line));
  }
  return table;
}

}  // namespace

Json Aggregate(const Json& results) {
  const Rows rows = AllRows(results);
  Json objective = ThreeWays(rows, ObjectiveMeans);
  for (const std::string_view metric : kObjectiveMetrics) {
    objective["missing_metric_count"][metric] = LackingAt(rows, ObjectivePath(metric));
    objective["active_missing_metric_count"][metric] =
        LackingAt(RoutedTo(rows, metric), ObjectivePath(metric));
  }
  Json checklist =
      ThreeWays(rows, [](const Rows& some) { return MeanAt(some, "checklist/score"); });
  checklist["missing_count"] = LackingAt(rows, "checklist/score");
  checklist["metrics"] = ChecklistMeans(rows);
  checklist["metrics_by_model"] = ByField(rows, "model_name", ChecklistMeans);
  checklist["metrics_by_category"] = ByField(rows, "category", ChecklistMeans);
  Json realism =
      ThreeWays(rows, [](const Rows& some) { return MeansOfViews(some, "realism/scores"); });
  for (const char* view : kViews)
    realism["missing_count"][view] = LackingAt(rows, fmt::format("realism/scores/{}", view));
  return {{"objective", objective}, {"checklist", checklist}, {"realism", realism}};
}

std::string ResultsCsv(const Json& results) {
  const std::map<std::string, std::string> joints{{"active_metrics", ";"}, {"warnings", " | "}};
  std::vector<std::string> lines(results.size() + 1);
  for (const auto& [name, path] : CsvColumns()) {
    const std::string_view comma = lines.front().empty() ? "" : ",";
    lines.front().append(comma).append(name);
    for (size_t row = 0; row < results.size(); ++row) {
      lines[row + 1].append(comma).append(
          OfficialCell(ValueAt(results[row], path), joints.contains(name) ? joints.at(name) : ""));
    }
  }
  return fmt::format("{}\r\n", fmt::join(lines, "\r\n"));
}

Json SummaryTables(const Json& results) {
  const Rows rows = AllRows(results);
  return {{"AVE-Compass, judged from 0 to 100", JudgedTable(rows)},
          {"Objective metrics, from 0 to 1", ObjectiveTable(rows)},
          {"By category", CategoryTable(rows)},
          {"By sample", SampleTable(rows)}};
}

Json MissingMetrics(const Json& results) {
  Json missing = Json::array();
  for (const std::string_view metric : kObjectiveMetrics) {
    std::map<std::string, int> counts;
    for (const Json* row : RoutedTo(AllRows(results), metric)) {
      if (!ValueAt(*row, ObjectivePath(metric)).is_null()) continue;
      const Json& cause = ValueAt(*row, fmt::format("objective_metric_details/{}/warning", metric));
      ++counts[cause.is_null() ? "it was not computed" : AsText(cause)];
    }
    for (const auto& [cause, count] : counts)
      missing.push_back({{"metric", metric}, {"samples", count}, {"cause", cause}});
  }
  return missing;
}

}  // namespace cineloom::judging::ave
