#include <iostream>

#include "base/exit_code.h"
#include "base/files.h"
#include "cli/command.h"
#include "pipeline/pages.h"
#include "report/page.h"

namespace cineloom {
namespace {

int WritePages(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::filesystem::path folder = line.Operand("FOLDER");
  const std::vector<std::string> failures = WriteReport(folder, line.Text("archives").value_or(""));
  std::cout << Printable((folder / kReportName).lexically_normal()) << "\n";
  for (const std::string& failure : failures) std::cout << "  failed: " << failure << "\n";
  return failures.empty() ? kExitDone : kExitSomeFailed;
}

}  // namespace

Command ReportCommand() {
  return {"report",
          "FOLDER",
          "write FOLDER/report.html, for archives, edits or scores",
          {{"archives", "FOLDER", "where the edits' archives are, if they have moved"}},
          WritePages};
}

}  // namespace cineloom
