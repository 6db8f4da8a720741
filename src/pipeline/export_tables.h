#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cineloom {

struct ExportReport {
  int films = 0;
  // Why each of the other archives could not be read.
  std::vector<std::string> failures;
};

// Writes the tables and scripts of a folder of archives, or of one, holding one film at a time. The
// tables are replaced at the end, and only if some film could be read.
ExportReport ExportTables(const std::filesystem::path& archives, const std::filesystem::path& out);

}  // namespace cineloom
