#pragma once

#include <vector>

#include "pipeline/film_search.h"

namespace cineloom {

struct JobSpec;

// The job's films. An archive may be given in its film's place, and it stands in for a film that is
// not on this host if the job has work for archives. Throws Error(kUsage) if it names
// films and there are none.
std::vector<FoundFilm> ListFilms(const JobSpec& spec);

}  // namespace cineloom
