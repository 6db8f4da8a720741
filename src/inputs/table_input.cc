#include "inputs/table_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "text/csv.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr int kMaxTitleRows = 30;
// Each cell holds a copy.
constexpr size_t kLongestColumnName = 64;

// Text files hold no NUL, so with this as the separator each row is one cell.
constexpr char kNoSeparator = '\0';

std::vector<std::string> CleanCells(const CsvRow& row) {
  std::vector<std::string> cells;
  cells.reserve(row.cells.size());
  for (const std::string& cell : row.cells) cells.push_back(CleanText(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// A comment, or the rule under a Markdown table's header.
bool IsRemark(const std::vector<std::string>& cells) {
  const auto is_rule = [](const std::string& cell) {
    return cell.find_first_not_of("-=:") == std::string::npos;
  };
  return std::ranges::all_of(cells, is_rule) || cells.front().starts_with("# ");
}

}  // namespace

std::optional<TableHeader> FindTableHeader(const TextFile& file, InputFields::Names names) {
  const auto is_wanted = [&](const std::string& cell) {
    return std::ranges::count(names, FieldKey(cell)) > 0;
  };
  std::vector<TableHeader> headers;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(file.text(), separator);
    for (int count = 0; count <= kMaxTitleRows; ++count) {
      const std::optional<CsvRow> row = reader.Next();
      if (!row) break;
      const std::vector<std::string> cells = CleanCells(*row);
      if (IsRemark(cells) || std::ranges::none_of(cells, is_wanted)) continue;
      headers.push_back({row->cells.size() > 1 ? separator : kNoSeparator, row->line, cells});
    }
  }
  if (headers.empty()) return std::nullopt;
  // A lone word may be a title, such as "Instructions", just above the real header.
  const int first = std::ranges::min(headers, {}, &TableHeader::line).line;
  std::erase_if(headers, [&](const TableHeader& header) { return header.line > first + 4; });
  return std::ranges::min(headers, {}, [](const TableHeader& header) {
    return std::tuple(header.columns.size() == 1, header.line, header.separator == kNoSeparator);
  });
}

std::vector<InputNode> ParseTableInput(const TextFile& file, const TableHeader& header) {
  std::vector<InputNode> records;
  CsvReader reader(file.text(), header.separator);
  size_t values = 0;
  while (const std::optional<CsvRow> row = reader.Next()) {
    if (row->cells.size() > kMaxCsvColumns)
      file.Fail(row->line, fmt::format("it has over {} columns, the limit", kMaxCsvColumns));
    std::vector<std::string> cells = CleanCells(*row);
    if (row->line <= header.line || cells == header.columns || IsRemark(cells)) continue;
    if (row->broken_quote) {
      file.Fail(row->line, "a quote is not closed; inside a quoted cell, write a quote as \"\"");
    }
    if (cells.size() > header.columns.size()) {
      file.Fail(row->line,
                fmt::format("{} cells under {} column names; put quotes round text that holds {:?}",
                            cells.size(), header.columns.size(), header.separator));
    }
    values += cells.size() + 1;
    if (values > kMaxInputValues)
      file.Fail(row->line, fmt::format("the table has over {} values, the limit", kMaxInputValues));
    InputNode& record = records.emplace_back();
    record.type = InputNode::Type::kMap;
    record.line = row->line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string key(Utf8Prefix(header.columns[i], kLongestColumnName));
      record.children.push_back(
          {InputNode::Type::kScalar, row->line, key, std::move(cells[i]), {}});
    }
  }
  return records;
}

}  // namespace cineloom
