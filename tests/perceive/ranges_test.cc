#include "perceive/ranges.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/dice.h"

namespace cineloom {
namespace {

// From no seek point at all to hours of pictures, of uneven lengths and sizes.
Memory SomeProbedFilm(Dice& dice) {
  Memory probed;
  const int64_t longest_group = dice.OfAnySize(11);
  int64_t ticks = 0;
  for (int64_t points = dice.OfAnySize(10) - 1; points > 0; --points) {
    SeekPoint& point = *probed.mutable_media()->add_seek_points();
    point.set_ticks(ticks);
    point.set_frames(dice.Between(1, longest_group));
    point.set_bytes(dice.OfAnySize(30));
    ticks += point.frames() * dice.Between(1, 2002);
  }
  probed.mutable_film()->set_duration_ticks(std::max<int64_t>(ticks, 1));
  return probed;
}

TEST(RangesPropertyTest, TheyCoverTheFilmOnceAndShareItsCost) {
  Dice dice;
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const Memory probed = SomeProbedFilm(dice);
    int64_t covered = 0;
    double shares = 0;
    for (const Range& range : SplitIntoRanges(probed)) {
      ASSERT_EQ(range.start_ticks(), covered);
      ASSERT_GT(range.end_ticks(), covered);
      ASSERT_GT(range.share(), 0);
      covered = range.end_ticks();
      shares += range.share();
    }
    ASSERT_EQ(covered, probed.film().duration_ticks());
    ASSERT_NEAR(shares, 1, 1e-9);
  }
}

TEST(RangesPropertyTest, TheyStartAtSeekPointsAndAreNeitherTinyNorNeedlesslyLong) {
  Dice dice;
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const Memory probed = SomeProbedFilm(dice);
    std::map<int64_t, int64_t> frames_before;
    int64_t total = 0;
    for (const SeekPoint& point : probed.media().seek_points()) {
      frames_before[point.ticks()] = total;
      total += point.frames();
    }
    if (total == 0) continue;
    const std::vector<Range> ranges = SplitIntoRanges(probed);
    ASSERT_LE(std::ssize(ranges), std::max<int64_t>(25, total / 1800 + 1));
    for (const Range& range : ranges) {
      ASSERT_TRUE(frames_before.contains(range.start_ticks()));
      const int64_t first = frames_before[range.start_ticks()];
      const auto next = frames_before.lower_bound(range.end_ticks());
      // Only the pictures after its last seek point may take a range past the limit.
      ASSERT_LT(std::prev(next)->second - first, std::clamp<int64_t>(total / 24, 96, 1800));
      ASSERT_TRUE(next == frames_before.end() || next->second - first >= 96);
    }
  }
}

}  // namespace
}  // namespace cineloom
