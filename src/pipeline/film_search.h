#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "schema/job.pb.h"

namespace cineloom {

struct FoundFilm {
  FilmEntry entry;
  // Why it cannot be analysed; empty if it can.
  std::string problem;
  // The job works on its archive, and does not open the film.
  bool archive_only = false;
  // Its id and path were read from its archive.
  bool from_archive = false;
  // As its header says; 0 if that was not read, or does not say.
  double seconds = 0;
};

// Lists the films that files, folders and CSV lists stand for, each once, with absolute paths.
// What does not exist is listed too. A file that is `known` for a film is not opened to see.
std::vector<FoundFilm> FindFilms(const std::vector<std::filesystem::path>& given,
                                 const std::function<bool(const std::filesystem::path&)>& known);

}  // namespace cineloom
