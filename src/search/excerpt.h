#pragma once

#include <cstddef>
#include <string>

#include "search/hit.h"

namespace cineloom {

// About `most_bytes` of the hit's text: the part with the most of the words that found it.
std::string ExcerptOf(const SearchHit& hit, size_t most_bytes);

}  // namespace cineloom
