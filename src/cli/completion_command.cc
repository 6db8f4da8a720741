#include <iostream>

#include "base/exit_code.h"
#include "cli/command.h"
#include "cli/completion.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

int RunCompletion(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::string& shell = line.Operand("SHELL");
  if (shell != "bash" && shell != "zsh")
    FailUsage("give either bash or zsh, not " + QuoteValue(shell));
  std::cout << (shell == "bash" ? BashCompletion(AllCommands()) : ZshCompletion(AllCommands()));
  return kExitDone;
}

}  // namespace

Command CompletionCommand() {
  return {"completion", "bash|zsh", "print a shell's script for the Tab key", {}, RunCompletion};
}

}  // namespace cineloom
