#include "perceive/mouth_motion.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "networks/lr_asd.h"

namespace cineloom {
namespace {

constexpr int kSide = LrAsd::kCropSide;
// Half a syllable, in crops.
constexpr int kLag = 3;
// The head may move this far in that time.
constexpr int kReach = 8;
constexpr int kSmoothing = 6;
// In grey levels; keeps the grain of a still face from counting.
constexpr float kNoise = 1;
constexpr float kTalkingRatio = 1.3F;

struct Band {
  int top;
  int bottom;
};
constexpr Band kNose{10, 42};
constexpr Band kMouth{50, 94};

// The mean difference within the band, at the shift that makes it least.
float Change(const float* now, const float* before, Band band) {
  constexpr int kMargin = 24;
  const auto difference = [&](int dx, int dy) {
    float sum = 0;
    for (int y = band.top; y < band.bottom; y += 2) {
      for (int x = kMargin; x < kSide - kMargin; x += 2)
        sum += std::abs(now[y * kSide + x] - before[(y + dy) * kSide + x + dx]);
    }
    return 4 * sum / static_cast<float>((band.bottom - band.top) * (kSide - 2 * kMargin));
  };
  float least = std::numeric_limits<float>::max();
  int best_x = 0;
  int best_y = 0;
  for (int step = kReach / 2; step > 0; step /= 2) {
    const int x = best_x;
    const int y = best_y;
    for (int dy = y - step; dy <= y + step; dy += step) {
      for (int dx = x - step; dx <= x + step; dx += step) {
        if (const float found = difference(dx, dy); found < least)
          std::tie(least, best_x, best_y) = std::tuple(found, dx, dy);
      }
    }
  }
  return least;
}

}  // namespace

std::vector<float> ScoreMouthMotion(std::span<const float> crops) {
  constexpr int kArea = kSide * kSide;
  const int count = static_cast<int>(crops.size() / kArea);
  std::vector<float> ratios;
  for (int i = kLag; i < count; ++i) {
    const float* now = &crops[i * kArea];
    const float* before = now - kLag * kArea;
    ratios.push_back(
        std::log((Change(now, before, kMouth) + kNoise) / (Change(now, before, kNose) + kNoise)));
  }
  std::vector<float> scores(count, -std::numeric_limits<float>::infinity());
  for (int i = 0; i < count && !ratios.empty(); ++i) {
    const int first = std::max(i - kLag / 2 - kSmoothing, 0);
    const int end = std::min(i - kLag / 2 + kSmoothing + 1, static_cast<int>(ratios.size()));
    scores[i] = std::accumulate(&ratios[first], ratios.data() + end, 0.0F) /
                    static_cast<float>(end - first) -
                std::log(kTalkingRatio);
  }
  return scores;
}

}  // namespace cineloom
