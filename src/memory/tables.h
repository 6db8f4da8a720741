#pragma once

#include <string>
#include <vector>

// A film's memory as flat tables; docs/export.md lists their columns.

namespace cineloom {

class Memory;

// A piece of one table, in both formats. Each line is whole, so pieces can be joined.
struct TableText {
  std::string name;
  std::string csv;
  std::string json_lines;
};

// What each table's files start with.
std::vector<TableText> TableHeads();

// The film's rows of each table, in the same order. The memory has its narrative.
std::vector<TableText> TableRows(const Memory& memory);

}  // namespace cineloom
