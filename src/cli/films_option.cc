#include "cli/films_option.h"

#include "base/files.h"

namespace cineloom {

Option FilmsOption() {
  return {"films", "DIR", "find films that have moved here, by their content; may be repeated",
          /*repeatable=*/true};
}

std::vector<std::filesystem::path> ReadFilmFolders(const CommandLine& line) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& given : line.All("films")) {
    if (!FileExists(given)) FailUsage("--films names " + Printable(given) + ", which is not there");
    folders.push_back(std::filesystem::absolute(given));
  }
  return folders;
}

}  // namespace cineloom
