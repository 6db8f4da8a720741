#include "bench/score_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/csv.h"

namespace cineloom {

std::string FormatCsvTable(const nlohmann::ordered_json& rows) {
  if (rows.empty()) return "";
  std::vector<std::string> cells;
  for (const auto& column : rows.front().items()) cells.push_back(CsvTextCell(column.key()));
  std::string text = fmt::format("{}\r\n", fmt::join(cells, ","));
  for (const nlohmann::ordered_json& row : rows) {
    cells.clear();
    for (const nlohmann::ordered_json& value : row) {
      if (value.is_string()) {
        cells.push_back(CsvTextCell(value.get<std::string>()));
      } else {
        cells.push_back(value.is_null() ? "" : value.dump());
      }
    }
    text += fmt::format("{}\r\n", fmt::join(cells, ","));
  }
  return text;
}

std::string FormatTextTable(const std::vector<std::vector<std::string>>& rows) {
  const auto width_of = [](const std::string& cell) {
    // Padding is all that tells how wide fmt takes a text to be.
    return 2 * cell.size() + cell.size() - fmt::formatted_size("{:{}}", cell, 2 * cell.size());
  };
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line = fmt::format("  {:<{}}", row.front(), widths.front());
    for (size_t i = 1; i < row.size(); ++i) line += fmt::format("  {:>{}}", row[i], widths[i]);
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

std::string FormatLatexTable(const std::vector<std::vector<std::string>>& rows) {
  std::string text = fmt::format("\\begin{{tabular}}{{l{}}}\n\\toprule\n",
                                 std::string(rows.front().size() - 1, 'r'));
  for (const std::vector<std::string>& row : rows) {
    text += fmt::format("{} \\\\\n", fmt::join(row, " & "));
    if (&row == &rows.front()) text += "\\midrule\n";
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string FormatJsonFile(const nlohmann::ordered_json& value) {
  return value.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace cineloom
