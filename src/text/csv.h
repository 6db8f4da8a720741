#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// As many as a spreadsheet has.
inline constexpr size_t kMaxCsvColumns = 16384;

struct CsvRow {
  // Where the row starts, from 1.
  int line = 0;
  // At most kMaxCsvColumns and one more.
  std::vector<std::string> cells;
  // A quote opens and is not properly closed, so the cells from there on are in doubt.
  bool broken_quote = false;
};

// Reads RFC 4180 rows from text with "\n" line ends, and also what people type: spaces around a
// quoted cell, and quotes inside an unquoted one.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // The next row that is not blank.
  std::optional<CsvRow> Next();

 private:
  std::string TakeCell(CsvRow& row);

  std::string_view rest_;
  char separator_;
  int line_ = 1;
};

// `text` as a cell that a spreadsheet shows as text, even if it starts like a formula.
std::string CsvTextCell(std::string text);

}  // namespace cineloom
