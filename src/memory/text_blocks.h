#pragma once

#include <vector>

#include "memory/text_rows.h"

namespace cineloom {

// Rows that stand next to each other, and come and go together.
struct TextBlock {
  int64_t start_ticks = 0;
  int64_t end_ticks = 0;
  Box box;
  // From top to bottom. Pieces that share a line have become one row.
  std::vector<TextRow> rows;
};

// Both ascend by start.
std::vector<TextBlock> GroupRows(const std::vector<TextRow>& rows);

}  // namespace cineloom
