#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/input_node.h"

namespace cineloom {

struct TableHeader {
  char separator = ',';
  int line = 0;
  // Up to the last that has a name.
  std::vector<std::string> columns;
};

// Finds the first row, under any title rows, in which a column has one of `names`.
std::optional<TableHeader> FindTableHeader(const TextFile& file, InputFields::Names names);

// The rows under `header` as maps, without blank rows, comments and repeats of the header.
std::vector<InputNode> ParseTableInput(const TextFile& file, const TableHeader& header);

}  // namespace cineloom
