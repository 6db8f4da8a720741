#pragma once

#include <span>
#include <vector>

namespace cineloom {

// Stands in for LrAsd::Score where there are no weights: a mouth talks when it changes more than
// the nose and cheeks above it. It cannot tell talking from chewing or laughing.
std::vector<float> ScoreMouthMotion(std::span<const float> crops);

}  // namespace cineloom
