#include "bench/cinebench_comparison.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/files.h"
#include "bench/cinebench_metrics.h"
#include "bench/score_tables.h"
#include "text/strings.h"

namespace cineloom::cinebench {
namespace {

using Json = nlohmann::ordered_json;
using Grid = std::vector<std::vector<std::string>>;

// In the paper's order. Each is a mean over tasks, so that tasks can be paired.
constexpr auto kComparedKeys =
    std::to_array<std::string_view>({"f1", "tcs", "arr", "cq", "esr", "wrongful_refusal_rate"});

// How a medium writes what is not plain text.
struct Notation {
  std::string_view plus_minus;
  std::string_view dollar;
  // Around a signed number.
  std::string_view math;
  std::string_view nothing;
};

constexpr Notation kPlainNotation{"±", "$", "", "-"};
constexpr Notation kLatexNotation{"$\\pm$", "\\$", "$", "--"};

std::optional<double> MeanOf(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Json RoundedOrNull(std::optional<double> value, int places) {
  return value ? Json(Rounded(*value, places)) : Json();
}

// Over the repeats in which the task counts.
std::optional<double> TaskMean(const Metric& metric, const VariantMarks& variant, size_t task) {
  std::vector<double> values;
  for (const Marks& run : variant.runs) {
    if (const std::optional<Portion> portion = metric.portion(run[task]))
      values.push_back(portion->part);
  }
  return MeanOf(values);
}

std::vector<Portion> PairedDifferences(const Metric& metric, const VariantMarks& variant,
                                       const VariantMarks& base) {
  std::vector<Portion> differences;
  for (size_t task = 0; task < base.runs.front().size() && &variant != &base; ++task) {
    const std::optional<double> own = TaskMean(metric, variant, task);
    const std::optional<double> other = TaskMean(metric, base, task);
    if (own && other) differences.push_back({*own - *other, 1});
  }
  return differences;
}

Json ComparisonRow(const VariantMarks& variant, const VariantMarks& base, uint64_t seed) {
  Json row{{"variant", variant.name},
           {"repeats", variant.runs.size()},
           {"tasks", variant.runs.front().size()}};
  for (const std::string_view name : kComparedKeys) {
    const std::string key(name);
    const Metric& metric = MetricNamed(key);
    std::vector<double> scores;
    for (const Marks& run : variant.runs) {
      if (const std::vector<Portion> portions = PortionsOf(metric, run); !portions.empty())
        scores.push_back(RatioOf(portions) * metric.scale);
    }
    const std::vector<Portion> pairs = PairedDifferences(metric, variant, base);
    const std::optional<Measured> difference = MeasureRatio(pairs, metric.scale, seed);
    row[key] = RoundedOrNull(MeanOf(scores), 2);
    row[key + "_sd"] = RoundedOrNull(SpreadOf(scores), 2);
    row[key + "_diff"] = difference ? Json(Rounded(difference->value, 2)) : Json();
    row[key + "_diff_low"] = difference ? Json(Rounded(difference->low, 2)) : Json();
    row[key + "_diff_high"] = difference ? Json(Rounded(difference->high, 2)) : Json();
    row[key + "_pairs"] = difference ? Json(pairs.size()) : Json();
  }
  std::vector<double> costs;
  for (const Marks& run : variant.runs) {
    for (const Mark& mark : run) costs.push_back(mark.cost_usd);
  }
  row["usd_per_instruction"] = RoundedOrNull(MeanOf(costs), 4);
  row["memory_usd"] = Rounded(variant.memory_usd, 4);
  return row;
}

std::string ScoreCell(const Json& row, const std::string& key, const Notation& notation) {
  if (row[key].is_null()) return std::string(notation.nothing);
  const Json& spread = row[key + "_sd"];
  return fmt::format("{:.2f}", row[key].get<double>()) +
         (spread.is_null() ? ""
                           : fmt::format(" {} {:.2f}", notation.plus_minus, spread.get<double>()));
}

std::string DifferenceCell(const Json& row, const std::string& key, const Notation& notation) {
  if (row[key + "_diff"].is_null()) return std::string(notation.nothing);
  return fmt::format("{0}{1:+.2f}{0} {0}[{2:.2f}, {3:.2f}]{0}", notation.math,
                     row[key + "_diff"].get<double>(), row[key + "_diff_low"].get<double>(),
                     row[key + "_diff_high"].get<double>());
}

class Comparison {
 public:
  Comparison(const std::vector<VariantMarks>& variants, const ReportSettings& settings)
      : variants_(variants), judged_(!settings.judge.empty()) {
    for (const VariantMarks& variant : variants)
      rows_.push_back(ComparisonRow(variant, variants.front(), settings.seed));
  }

  const Json& rows() const { return rows_; }

  Grid Scores(const Notation& notation) const {
    Grid grid = GridOf(0, ScoreCell, notation);
    grid.front().push_back(fmt::format("US{} an edit", notation.dollar));
    grid.front().push_back(fmt::format("US{} memory", notation.dollar));
    for (size_t i = 0; i < rows_.size(); ++i) {
      grid[i + 1].push_back(fmt::format("{:.4f}", rows_[i]["usd_per_instruction"].get<double>()));
      grid[i + 1].push_back(fmt::format("{:.2f}", rows_[i]["memory_usd"].get<double>()));
    }
    return grid;
  }

  Grid Differences(const Notation& notation) const { return GridOf(1, DifferenceCell, notation); }

 private:
  Grid GridOf(size_t first, decltype(ScoreCell)& cell, const Notation& notation) const {
    Grid grid{{"Variant"}};
    for (size_t i = first; i < rows_.size(); ++i) grid.push_back({variants_[i].label});
    for (const std::string_view key : kComparedKeys) {
      if (key == "cq" && !judged_) continue;
      grid.front().emplace_back(MetricNamed(key).label);
      for (size_t i = first; i < rows_.size(); ++i)
        grid[i - first + 1].push_back(cell(rows_[i], std::string(key), notation));
    }
    return grid;
  }

  const std::vector<VariantMarks>& variants_;
  bool judged_;
  Json rows_ = Json::array();
};

}  // namespace

std::string WriteComparison(const std::vector<VariantMarks>& variants,
                            const ReportSettings& settings, const std::filesystem::path& folder) {
  const Comparison comparison(variants, settings);
  PublishFile(folder / "table.csv", FormatCsvTable(comparison.rows()));
  PublishFile(folder / "table.tex", FormatLatexTable(comparison.Scores(kLatexNotation)));
  const std::vector<Marks>& runs = variants.front().runs;
  std::string text = fmt::format(
      "CineBench on {}{}\n{}", Counted(std::ssize(runs.front()), "task"),
      runs.size() > 1 ? fmt::format(", as mean ± standard deviation of {} repeats", runs.size())
                      : "",
      FormatTextTable(comparison.Scores(kPlainNotation)));
  if (variants.size() == 1) {
    RemoveTree(folder / "differences.tex");
    return text;
  }
  PublishFile(folder / "differences.tex", FormatLatexTable(comparison.Differences(kLatexNotation)));
  return text + "\nDifferences from the full method, task by task, with 95% intervals\n" +
         FormatTextTable(comparison.Differences(kPlainNotation));
}

}  // namespace cineloom::cinebench
