#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/error.h"
#include "base/exit_code.h"
#include "base/version.h"
#include "cli/command.h"
#include "cluster/hung_threads.h"
#include "cluster/placement.h"
#include "cluster/verdict.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

std::string Overview(const std::vector<Command>& commands) {
  std::string text =
      "Cineloom watches films once, then cuts videos from them to written instructions.\n\n"
      "usage: cineloom COMMAND [ARGUMENT...]\n\n";
  for (const Command& command : commands)
    text += fmt::format("  {:<10} {}\n", command.name, command.summary);
  return text +
         "\n`cineloom COMMAND --help` lists a command's options; --version names the release.\n";
}

int Dispatch(const std::vector<std::string>& arguments) {
  const std::vector<Command> commands = AllCommands();
  if (arguments.empty()) {
    std::cerr << Overview(commands);
    return kExitBadUsage;
  }
  const std::string& name = arguments.front();
  if (name == "--help" || name == "-h" || name == "help") {
    std::cout << Overview(commands);
    return kExitDone;
  }
  if (name == "--version") {
    std::cout << "cineloom " << Version() << "\n";
    return kExitDone;
  }
  const auto command =
      std::ranges::find(commands, name == "analyse" ? "analyze" : name, &Command::name);
  if (command == commands.end())
    FailUsage(fmt::format("there is no command {}; see --help", QuoteValue(name)));

  const CommandLine line(command->options, {arguments.begin() + 1, arguments.end()});
  if (!line.Has("help")) return command->run(line, arguments);
  std::cout << fmt::format("cineloom {}: {}\n\nusage: cineloom {} {}\n\n{}", command->name,
                           command->summary, command->name, command->usage,
                           FormatOptions(command->options));
  return kExitDone;
}

int Report(const std::exception& error) {
  const ErrorKind kind = KindOf(error);
  // Rank 0 meets the same mistake. Failing first here would have the launcher kill it unheard.
  if (kind == ErrorKind::kUsage && FindPlacement().rank != 0) return kExitDone;
  std::cerr << "cineloom: " << error.what() << "\n";
  if (kind == ErrorKind::kUsage) return kExitBadUsage;
  return kind == ErrorKind::kStopped ? kExitStoppedEarly : kExitSomeFailed;
}

int RunProgram(const std::vector<std::string>& arguments) {
  try {
    const int code = Dispatch(arguments);
    if (std::cout.flush() || code != kExitDone) return code;
    throw Error(ErrorKind::kSystem, "cannot write to standard output");
  } catch (const std::exception& error) {
    return Report(error);
  }
}

}  // namespace
}  // namespace cineloom

int main(int count, char** words) {
  const int code = cineloom::RunProgram({words + 1, words + count});
  const cineloom::Placement placement = cineloom::FindPlacement();
  if (placement.launched && placement.rank == 0) cineloom::PostVerdict(code);
  if (cineloom::HungThreads() > 0) std::_Exit(code);
  return code;
}
