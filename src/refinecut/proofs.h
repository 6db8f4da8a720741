#pragma once

#include <string>
#include <vector>

#include "refinecut/demands.h"

namespace cineloom::refinecut {

inline constexpr int kMostSegments = 2000;

struct Prospect {
  // Ascending: the numbers of segments, up to kMostSegments, that reasoning does not rule out.
  std::vector<int> counts;
  // Why no timeline at all can pass; empty if that is not proved.
  std::string impossibility;
};

Prospect Reason(const Demands& demands, bool with_placeholders);

}  // namespace cineloom::refinecut
