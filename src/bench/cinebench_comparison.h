#pragma once

#include "bench/cinebench_report.h"

namespace cineloom::cinebench {

// All that one variant of the method did on the same tasks.
struct VariantMarks {
  std::string name;
  // For people; it needs no escaping in LaTeX.
  std::string label;
  // One for each repeat.
  std::vector<Marks> runs;
  // What language models were paid for the archives that it planned from.
  double memory_usd = 0;
};

// Writes the variants side by side, and each one's difference from the first, into table.csv,
// table.tex and differences.tex in `folder`. Gives the same for people.
std::string WriteComparison(const std::vector<VariantMarks>& variants,
                            const ReportSettings& settings, const std::filesystem::path& folder);

}  // namespace cineloom::cinebench
