#include "report/score_section.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "report/judged_section.h"
#include "report/page.h"
#include "text/csv.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, const char*>, 8> kShownMetrics{
    {{"precision", "Precision"},
     {"recall", "Recall"},
     {"f1", "F1"},
     {"tcs", "TCS"},
     {"arr", "ARR"},
     {"wrongful_refusal_rate", "Wrongful refusals"},
     {"esr", "ESR"},
     {"cq", "CQ"}}};

// Each row has "name" and "tasks", and a text for each metric that it has. `notes` has their
// spread.
Html ScoreTable(const Json& rows, std::string_view caption) {
  Html head;
  std::vector<Html> cells(rows.size());
  for (const auto& metric : kShownMetrics) {
    const char* key = metric.first;
    if (std::ranges::all_of(rows, [&](const Json& row) { return TextAt(row, key).empty(); }))
      continue;
    head += Markup("<th>{}", metric.second);
    for (size_t i = 0; i < rows.size(); ++i) {
      cells[i] += Markup("<td class=\"number\">{}<br><small>{}</small>", TextAt(rows[i], key),
                         TextAt(rows[i].at("notes"), key));
    }
  }
  Html body;
  for (size_t i = 0; i < rows.size(); ++i) {
    body += Markup("<tr><td><b>{}</b><td>{}{}\n", TextAt(rows[i], "name"), TextAt(rows[i], "tasks"),
                   cells[i]);
  }
  return Markup(R"(<div class="card table"><table><tr><th><th>Tasks{}{}</table></div>)"
                "<p><small>{}</small></p>\n",
                head, body, caption);
}

Json SummaryRow(const std::string& name, const Json& summary) {
  Json row{{"name", name}, {"tasks", summary.at("tasks").dump()}, {"notes", Json::object()}};
  for (const auto& [key, interval] : summary.at("intervals").items()) {
    if (interval.is_null()) continue;
    row[key] = fmt::format("{:.2f}", summary.at(key).get<double>());
    row["notes"][key] =
        fmt::format("{:.1f} – {:.1f}", interval.at(0).get<double>(), interval.at(1).get<double>());
  }
  return row;
}

Html VariantTable(const std::string& csv) {
  CsvReader reader(csv, ',');
  const std::vector<std::string> columns = reader.Next().value_or(CsvRow()).cells;
  Json rows = Json::array();
  while (const std::optional<CsvRow> line = reader.Next()) {
    Json row{{"notes", Json::object()}};
    for (size_t i = 0; i < std::min(columns.size(), line->cells.size()); ++i) {
      const std::string& column = columns[i];
      const std::string& cell = line->cells[i];
      row[column == "variant" ? "name" : column] = cell;
      if (column.ends_with("_sd") && !cell.empty())
        row["notes"][column.substr(0, column.size() - 3)] = "± " + cell;
    }
    rows.push_back(std::move(row));
  }
  return ScoreTable(rows, "Means over the repeats, with their standard deviations.");
}

}  // namespace

ScoreViews ShowScores(const std::filesystem::path& folder) {
  ScoreViews views;
  if (FileExists(folder / "table.csv")) {
    std::string csv = ReadFile(folder / "table.csv");
    std::erase(csv, '\r');
    if (csv.starts_with("variant,")) views.tables = VariantTable(csv);
  }
  const Json scores = ReadJsonObject(folder / "scores.json");
  constexpr int kNewestFormat = 1;
  if (const int version = scores.value("format_version", 0); version > kNewestFormat)
    throw NewerFormatError("its scores.json", version, kNewestFormat);
  if (scores.contains("judged_by")) views.tables += ShowJudgedScores(scores);
  if (TextAt(scores, "benchmark") != "cinebench") return views;
  Json rows = Json::array({SummaryRow("All", scores.at("summary"))});
  for (const auto& [tag, summary] : scores.at("by_tag").items())
    rows.push_back(SummaryRow(tag, summary));
  views.tables += ScoreTable(rows, "CineBench's metrics, with 95% intervals.");
  for (const Json& task : scores.at("tasks")) {
    std::string& words = views.of_edits[TextAt(task, "id")];
    if (!task.value("feasible", true)) words = "to be refused";
    if (const Json f1 = task.value("f1", Json()); f1.is_number())
      words = fmt::format("F1 {:.0f}", f1.get<double>());
  }
  return views;
}

}  // namespace cineloom
