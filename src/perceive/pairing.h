#pragma once

#include <functional>
#include <vector>

#include "networks/pixels.h"

namespace cineloom {

// Pairs things now seen with those seen before, best pairs first. `affinity(now, before)` is above
// 0 for a pair that may be made. Gives each present thing's partner, or -1.
std::vector<int> PairUp(size_t now, size_t before, const std::function<float(int, int)>& affinity);

// How well two boxes of a face, a fraction of a second apart, fit together; 0 or less if they do
// not.
float FaceAffinity(const Box& a, const Box& b);

}  // namespace cineloom
