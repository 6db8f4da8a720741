#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command_line.h"

namespace cineloom {

struct Command {
  std::string name;
  std::string usage;
  std::string summary;
  std::vector<Option> options;
  // Takes the parsed line and the program's arguments as typed, and returns the exit code.
  std::function<int(const CommandLine&, const std::vector<std::string>&)> run;
};

Command AnalyzeCommand();
Command CompileCommand();
Command RunCommand();
Command SubmitCommand();
Command PrepareCommand();
Command ReviseCommand();
Command HistoryCommand();
Command StatusCommand();
Command ReportCommand();
Command ScoreCommand();
Command InspectCommand();
Command SearchCommand();
Command CastCommand();
Command ExportCommand();
Command NameCommand();
Command ModelsCommand();
Command VerifyCommand();
Command CompletionCommand();

// In the order of the help, each with --help among its options.
std::vector<Command> AllCommands();

}  // namespace cineloom
