#include "perceive/pairing.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace cineloom {

std::vector<int> PairUp(size_t now, size_t before, const std::function<float(int, int)>& affinity) {
  std::vector<std::tuple<float, int, int>> pairs;
  for (int i = 0; std::cmp_less(i, now); ++i) {
    for (int j = 0; std::cmp_less(j, before); ++j) {
      if (const float value = affinity(i, j); value > 0) pairs.emplace_back(-value, i, j);
    }
  }
  std::ranges::sort(pairs);
  std::vector<int> partners(now, -1);
  std::vector<bool> taken(before);
  for (const auto& [value, i, j] : pairs) {
    if (partners[i] >= 0 || taken[j]) continue;
    partners[i] = j;
    taken[j] = true;
  }
  return partners;
}

float FaceAffinity(const Box& a, const Box& b) {
  // A face can move most of its own width between two searches, but hardly changes size.
  const float across = (a.Centre().x - b.Centre().x) / std::max(a.width, b.width);
  const float down = (a.Centre().y - b.Centre().y) / std::max(a.height, b.height);
  return 1 - std::hypot(across, down) - std::abs(std::log(a.height / b.height));
}

}  // namespace cineloom
