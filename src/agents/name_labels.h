#pragma once

#include <memory>
#include <string>
#include <vector>

#include "search/segment.h"

// The planner's Names, as the corpus index stores them.

namespace cineloom {

class ArchiveCorpus;
class Memory;
class NameIndex;

namespace search {
class CorpusIndex;
}

// All that Names would know of the film.
std::vector<search::Label> PlannerLabels(const std::string& film_id, const Memory& memory);

// Changes when PlannerLabels would give others.
std::string KeyOfPlannerLabels();

// Null if `index` is, or holds other labels.
std::shared_ptr<const NameIndex> NamesIn(std::shared_ptr<const search::CorpusIndex> index,
                                         std::shared_ptr<const ArchiveCorpus> corpus);

}  // namespace cineloom
