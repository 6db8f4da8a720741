#include <iostream>

#include "base/exit_code.h"
#include "cli/command.h"
#include "pipeline/naming.h"

namespace cineloom {
namespace {

int Name(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::vector<std::string>& words = line.operands();
  if (words.size() != 4)
    FailUsage(
        "give ARCHIVES FILM OLD NEW, and put a name with spaces in quotes, as in \"Person 1\"");
  std::cout << NameCharacter(words[0], words[1], words[2], words[3]) << "\n";
  return kExitDone;
}

}  // namespace

Command NameCommand() {
  return {
      "name", "ARCHIVES FILM OLD NEW", "rename a character, or merge it into another", {}, Name};
}

}  // namespace cineloom
