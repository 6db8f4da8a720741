#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "schema/job.pb.h"

namespace cineloom {

struct FoundFilm {
  FilmEntry entry;
  // Why it cannot be analysed; empty if it can.
  std::string problem;
};

// Lists the films that files, folders and CSV lists stand for, each once, with absolute paths.
// Throws Error(kUsage) if none of them exists.
std::vector<FoundFilm> FindFilms(const std::vector<std::filesystem::path>& given);

}  // namespace cineloom
