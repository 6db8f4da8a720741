#include <iostream>

#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "cli/command.h"
#include "cluster/placement.h"
#include "pipeline/export_tables.h"
#include "text/strings.h"

namespace cineloom {
namespace {

int Export(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::string& archives = line.Operand("ARCHIVES");
  const std::string out = line.Required("out");
  // Under a launcher, every rank would write the same files.
  if (FindPlacement().rank != 0) return kExitDone;
  CatchStopSignals();
  const ExportReport report = ExportTables(archives, out);
  for (const std::string& failure : report.failures) std::cerr << "cineloom: " << failure << "\n";
  std::cout << Counted(report.films, "film") << " exported to " << Printable(out);
  if (!report.failures.empty())
    std::cout << "; " << Counted(std::ssize(report.failures), "archive") << " could not be read";
  std::cout << "\n";
  return report.failures.empty() ? kExitDone : kExitSomeFailed;
}

}  // namespace

Command ExportCommand() {
  return {"export",
          "ARCHIVES --out DIR",
          "write the memory as CSV, JSON Lines and scripts",
          {{"out", "DIR", "the folder for the tables"}},
          Export};
}

}  // namespace cineloom
