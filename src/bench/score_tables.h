#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace cineloom {

// From a list of flat objects, of which the first names the columns.
std::string FormatCsvTable(const nlohmann::ordered_json& rows);

// For a terminal: the first column flush left, and the others flush right.
std::string FormatTextTable(const std::vector<std::vector<std::string>>& rows);

// A tabular for the package booktabs. The cells are LaTeX, and the first row is the head.
std::string FormatLatexTable(const std::vector<std::vector<std::string>>& rows);

std::string FormatJsonFile(const nlohmann::ordered_json& value);

}  // namespace cineloom
