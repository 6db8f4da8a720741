#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Finds an archive's film by its content, wherever it is now. Safe to use from several threads.

namespace cineloom {

class Film;

// What --films gives: folders to search, or single files. Absolute.
using FilmFolders = std::vector<std::filesystem::path>;

struct FilmPlace {
  enum class State {
    kThere,
    kMoved,
    kChanged,  // Another file has its path, and the film is nowhere else.
    kMissing,
  };

  State state = State::kMissing;
  // Where it was found, or else where the archive has it.
  std::filesystem::path path;

  bool Found() const { return state == State::kThere || state == State::kMoved; }
};

// Looks in `folders`, then where the archive says, and then where the film would be if it had moved
// along with the archive. Only files of its size are read, and with `trusts_stamp` not even the one
// that the archive's stamp knows.
FilmPlace LocateFilm(const Film& film, const std::filesystem::path& archive,
                     const FilmFolders& folders, bool trusts_stamp = true);

// For a film that was not found: what became of it, and what to do.
std::string WhyNotFound(const FilmPlace& place, const FilmFolders& folders);

}  // namespace cineloom
