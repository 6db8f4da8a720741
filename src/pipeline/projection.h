#pragma once

#include <functional>
#include <vector>

#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

// Gives the report a projection of the job's time and disk, from samples that `run` spreads over
// the ranks; it gives false if it was stopped. Films that cannot be used become a part of the
// report. Nothing is written to the job's folders.
void ProjectJob(const JobSpec& spec, std::vector<FoundFilm> films,
                const std::function<bool(Phase&)>& run, JobReport& report);

}  // namespace cineloom
