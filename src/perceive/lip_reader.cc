#include "perceive/lip_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "perceive/mouth_motion.h"
#include "schema/film_time.h"
#include "schema/toolkit.pb.h"
#include "schema/unit.pb.h"

namespace cineloom {
namespace {

constexpr Rational kInstant{1, LrAsd::kCropsPerSecond};
constexpr int kCropArea = LrAsd::kCropSide * LrAsd::kCropSide;
constexpr int64_t kShortestRun = 10;
constexpr int64_t kLongestRun = 4 * LrAsd::kCropsPerSecond;

// The part of a face that LR-ASD was trained on: from the eyes to just below the chin.
Box MouthArea(const Box& from, const Box& to, float share) {
  const float half =
      std::lerp(std::max(from.width, from.height), std::max(to.width, to.height), share) / 2;
  return BoxAround({std::lerp(from.Centre().x, to.Centre().x, share),
                    std::lerp(from.Centre().y, to.Centre().y, share) + 0.4F * half},
                   1.4F * half, 1.4F * half);
}

}  // namespace

LipReader::LipReader(const Memory& probed, const Observed& heard, const Range& range,
                     const Toolkit& toolkit)
    : film_(probed.film()),
      heard_(heard),
      next_instant_(Time{range.start_ticks(), TickOf(film_)}.In(kInstant, Rounding::kUp)) {
  if (!toolkit.has_lip_activity()) return;
  network_.emplace(toolkit.lip_activity());
  sound_.emplace(film_, probed.media());
}

bool LipReader::IsSpoken(int64_t ticks) const {
  // Lips move a little before and after the sound, and short pauses should not end a run.
  const int64_t margin = film_.ticks_per_second() / 4;
  const auto speech =
      std::ranges::upper_bound(heard_.speech(), ticks - margin, {}, &Speech::end_ticks);
  return speech != heard_.speech().end() && speech->start_ticks() <= ticks + margin;
}

void LipReader::Hold(Glimpse& glimpse) {
  const int64_t instant = Time{glimpse.ticks(), TickOf(film_)}.In(kInstant);
  // After a long wait for a picture, as in a slide show, there is no motion to read.
  next_instant_ = std::max(next_instant_, instant - kShortestRun / 2);
  for (; next_instant_ <= instant; ++next_instant_) {
    if (IsSpoken(glimpse.ticks())) held_.emplace_back(next_instant_, glimpse.view_to_warp());
  }
}

void LipReader::Follow(const std::vector<Stride>& strides, int64_t from_ticks, int64_t to_ticks) {
  for (const auto& [instant, view] : held_) {
    const int64_t ticks = Time{instant, kInstant}.In(TickOf(film_));
    const float share =
        std::clamp(static_cast<float>(ticks - from_ticks) /
                       static_cast<float>(std::max<int64_t>(to_ticks - from_ticks, 1)),
                   0.0F, 1.0F);
    for (const Stride& stride : strides) {
      Run& run = runs_[stride.face];
      if (run.end != instant || run.end - run.first == kLongestRun) {
        Read(stride.face, run);
        run = {instant, instant, {}};
      }
      ++run.end;
      run.crops.resize(run.crops.size() + kCropArea);
      constexpr float kOutside = 110;
      WarpToGrey(
          view.planes,
          Stretch(MouthArea(stride.from, stride.to, share), LrAsd::kCropSide, LrAsd::kCropSide),
          LrAsd::kCropSide, kOutside, std::span(run.crops).last(kCropArea));
    }
  }
  held_.clear();
  std::erase_if(runs_, [&](const auto& entry) {
    if (std::ranges::count(strides, entry.first, &Stride::face) > 0) return false;
    Read(entry.first, entry.second);
    return true;
  });
}

void LipReader::Finish() { Follow({}, 0, 0); }

void LipReader::Read(int face, const Run& run) {
  if (run.end - run.first < kShortestRun) return;
  constexpr int64_t kSamples = kSpeechRate / LrAsd::kCropsPerSecond;
  const std::vector<float> scores =
      network_ && sound_
          ? network_->Score(run.crops,
                            sound_->Read(run.first * kSamples, (run.end - run.first) * kSamples))
          : ScoreMouthMotion(run.crops);
  for (int64_t i = 0; i < std::ssize(scores); ++i) scores_[{face, run.first + i}] = scores[i];
}

float LipReader::Score(int face, int64_t ticks, int64_t reach_ticks) const {
  const auto instant = [&](int64_t at) { return Time{at, TickOf(film_)}.In(kInstant); };
  const auto end = scores_.upper_bound({face, instant(ticks + reach_ticks)});
  float sum = 0;
  float count = 0;
  for (auto at = scores_.lower_bound({face, instant(ticks - reach_ticks)}); at != end; ++at) {
    sum += at->second;
    ++count;
  }
  return count > 0 ? sum / count : -std::numeric_limits<float>::infinity();
}

}  // namespace cineloom
