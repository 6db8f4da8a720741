#pragma once

#include <list>
#include <vector>

#include "pipeline/film_search.h"
#include "pipeline/output_folder.h"
#include "schema/unit.pb.h"

namespace cineloom {

class Coordinator;
struct JobSpec;

// Fails with the first thing that this node cannot reach.
Outcome RunNodeCheck(const NodeCheck& check);

// Makes sure that every other node sees the films, weights, folders and model servers that rank 0
// does. Throws Error(kUsage), which names the nodes that do not.
void CheckNodes(Coordinator& coordinator, const JobSpec& spec, const std::vector<FoundFilm>& films,
                const std::list<OutputFolder>& outputs);

}  // namespace cineloom
