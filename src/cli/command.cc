#include "cli/command.h"

namespace cineloom {

std::vector<Command> AllCommands() {
  std::vector<Command> commands{
      AnalyzeCommand(), CompileCommand(), RunCommand(),       SubmitCommand(), PrepareCommand(),
      StatusCommand(),  InspectCommand(), NameCommand(),      CastCommand(),   ModelsCommand(),
      ExportCommand(),  SearchCommand(),  ScoreCommand(),     ReviseCommand(), HistoryCommand(),
      ReportCommand(),  VerifyCommand(),  CompletionCommand()};
  for (Command& command : commands) command.options.push_back({"help", "", "show this"});
  return commands;
}

}  // namespace cineloom
