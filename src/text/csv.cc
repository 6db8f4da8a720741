#include "text/csv.h"

#include <algorithm>

#include "text/scan.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Takes the text after an opening quote, through the closing one.
std::optional<std::string> TakeQuoted(std::string_view& text) {
  std::string cell;
  while (text.find('"') != std::string_view::npos) {
    cell += TakeField(text, '"');
    if (!TakePrefix(text, "\"")) return cell;
    cell += '"';
  }
  return std::nullopt;
}

}  // namespace

std::string CsvReader::TakeCell(CsvRow& row) {
  const auto in_cell = [&](char byte) { return byte != separator_ && byte != '\n'; };
  const auto is_padding = [&](char byte) { return in_cell(byte) && (byte == ' ' || byte == '\t'); };
  std::string_view ahead = rest_;
  TakeWhile(ahead, is_padding);
  if (TakePrefix(ahead, "\"")) {
    const std::optional<std::string> cell = TakeQuoted(ahead);
    TakeWhile(ahead, is_padding);
    if (cell && (ahead.empty() || !in_cell(ahead.front()))) {
      line_ += static_cast<int>(std::ranges::count(*cell, '\n'));
      rest_ = ahead;
      return *cell;
    }
    // `"Rain" then sun` is text that starts with a quotation, unless the quotation leaves the cell.
    row.broken_quote |= !cell || !std::ranges::all_of(*cell, in_cell);
  }
  return std::string(TakeWhile(rest_, in_cell));
}

std::optional<CsvRow> CsvReader::Next() {
  while (!rest_.empty()) {
    CsvRow row{line_, {}};
    row.cells.push_back(TakeCell(row));
    while (!rest_.empty() && !TakePrefix(rest_, "\n")) {
      rest_.remove_prefix(1);
      std::string cell = TakeCell(row);
      if (row.cells.size() <= kMaxCsvColumns) row.cells.push_back(std::move(cell));
    }
    ++line_;
    const auto is_blank = [](const std::string& cell) { return CleanText(cell).empty(); };
    if (!std::ranges::all_of(row.cells, is_blank)) return row;
  }
  return std::nullopt;
}

std::string CsvTextCell(std::string text) {
  // A spreadsheet would take "- Who's there?" for a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, " ");
  // Some spreadsheets also split at semicolons and tabs.
  if (text.find_first_of("\",;\t\r\n") == std::string::npos && !text.starts_with(' ')) return text;
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

}  // namespace cineloom
