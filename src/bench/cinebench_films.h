#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "inputs/cut_range.h"

namespace cineloom {
class FilmEntry;
}

namespace cineloom::cinebench {

// A film's id, and a row of its shots.
using ShotId = std::pair<std::string, int>;

struct ShotUse {
  ShotId shot;
  double seconds = 0;
};

// What scoring needs of a film.
struct KnownFilm {
  std::string id;
  std::filesystem::path path;
  std::vector<std::string> titles;
  // Both 0 when unknown.
  double seconds = 0;
  double rate = 0;
  // Empty before the analysis.
  std::vector<SecondsRange> shots;
  // Why its archive cannot be read; empty if it can.
  std::string problem;
};

using KnownFilms = std::vector<KnownFilm>;

KnownFilms FilmsOfArchives(const std::filesystem::path& archives);

// As far as its container and cast file tell.
KnownFilm FilmBeforeAnalysis(const FilmEntry& entry);

// By id, and failing that by file name or title in any case and spacing. The first of `names` that
// fits any film counts. Throws Error(kBadInput) if none does, or if it fits several.
const KnownFilm& FindFilm(const KnownFilms& films, const std::vector<std::string>& names);

// Appends each shot that the range overlaps by at least half of the shorter of the two.
void AppendShots(const KnownFilm& film, SecondsRange range, std::vector<ShotUse>& shots);

}  // namespace cineloom::cinebench
