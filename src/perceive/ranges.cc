#include "perceive/ranges.h"

#include <algorithm>

namespace cineloom {

std::vector<Range> SplitIntoRanges(const Memory& probed) {
  // Enough ranges to keep a node busy on one short film, each long enough to repay opening the
  // file, and short enough that a stopped job loses little.
  constexpr int64_t kWantedRanges = 24;
  constexpr int64_t kLeastFrames = 96;
  constexpr int64_t kMostFrames = 1800;

  const auto& points = probed.media().seek_points();
  int64_t total_frames = 0;
  int64_t total_bytes = 0;
  for (const SeekPoint& point : points) {
    total_frames += point.frames();
    total_bytes += point.bytes();
  }
  const int64_t wanted = std::clamp(total_frames / kWantedRanges, kLeastFrames, kMostFrames);
  const auto share = [](int64_t part, int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  };

  std::vector<Range> ranges;
  int64_t frames = 0;
  for (const SeekPoint& point : points) {
    if (ranges.empty() || frames >= wanted) {
      if (!ranges.empty()) ranges.back().set_end_ticks(point.ticks());
      ranges.emplace_back().set_start_ticks(point.ticks());
      frames = 0;
    }
    frames += point.frames();
    // Decoding costs about as much for its bytes as for its pictures.
    const double cost =
        (share(point.frames(), total_frames) + share(point.bytes(), total_bytes)) / 2;
    ranges.back().set_share(ranges.back().share() + cost);
  }
  if (ranges.empty()) ranges.emplace_back().set_share(1);
  ranges.back().set_end_ticks(probed.film().duration_ticks());
  return ranges;
}

}  // namespace cineloom
