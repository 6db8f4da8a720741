#pragma once

#include <filesystem>
#include <vector>

#include "schema/job.pb.h"

namespace cineloom {

// Reads a table of path, id, title, year, series, season and episode; only path is needed. Paths
// come back absolute, and need not exist. Gives at least one film, or throws Error(kUsage).
std::vector<FilmEntry> ReadFilmList(const std::filesystem::path& csv);

// Fills series, season and episode, where unset, from a name such as "Show.S01E02.1080p.mkv". The
// folders give what the file's name lacks.
void GuessEpisode(FilmEntry& film);

}  // namespace cineloom
