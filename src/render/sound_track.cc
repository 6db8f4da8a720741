#include "render/sound_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "media/loudness.h"

namespace cineloom {
namespace {

constexpr int64_t kBlockSamples = kSampleRate / 100;
// -2 dB, which leaves room for peaks between samples and for the encoder's overshoot.
constexpr float kPeakCeiling = 0.794F;
// By this much a block, the limiter lets go: 6 dB in a third of a second.
constexpr float kLimiterRelease = 1.02F;

float HighestGainFor(const std::vector<float>& block) {
  float peak = kPeakCeiling;
  for (const float sample : block) peak = std::max(peak, std::abs(sample));
  return kPeakCeiling / peak;
}

}  // namespace

SoundTrack::SoundTrack(const Schedule& schedule, const Dressing& dressing,
                       const Checkpoint& checkpoint) {
  const int64_t length = schedule.At(schedule.Frames()).In(kSampleTime);
  const auto fade = [&](const Time& time) { return std::min(time.In(kSampleTime), length / 2); };
  fades_ = {0, fade(dressing.fade_in), length - fade(dressing.fade_out), length};

  bool films_sound = !dressing.mute;
  if (films_sound) films_.emplace(schedule);
  if (films_ && dressing.loudness_lufs) {
    films_sound = films_->Level(*dressing.loudness_lufs, checkpoint);
  }
  if (const std::optional<Music>& music = dressing.music) {
    music_.emplace(*music, length, films_sound && films_ ? films_->Speech() : MusicBed::Spans());
    // Music that plays alone is the programme.
    const double level_db = films_sound ? music->level_db : 0;
    const double lufs = dressing.loudness_lufs.value_or(music_->lufs()) + level_db;
    music_gain_ = static_cast<float>(GainOfDecibels(lufs - music_->lufs()));
    if (films_sound && dressing.loudness_lufs) {
      const double added = GainOfDecibels(2 * level_db) * music_->UnduckedShare();
      trim_ = static_cast<float>(1 / std::sqrt(1 + added));
    }
  }
  ahead_ = MixBlock();
  limit_ = HighestGainFor(ahead_);
}

std::vector<float> SoundTrack::MixBlock() {
  std::vector<float> sum(kBlockSamples * kChannels);
  if (films_) films_->AddTo(sum, mixed_);
  if (music_) music_->AddTo(sum, mixed_, music_gain_);
  std::vector<float> block(sum.size());
  fades_.Mix(sum, mixed_, trim_, block);
  mixed_ += kBlockSamples;
  return block;
}

// The gain slides between two values that are both low enough for the block.
void SoundTrack::LimitBlock() {
  const std::vector<float> block = std::exchange(ahead_, MixBlock());
  const float from = limit_;
  limit_ = std::min({from * kLimiterRelease, HighestGainFor(block), HighestGainFor(ahead_)});
  const float slope = (limit_ - from) / static_cast<float>(block.size());
  for (size_t i = 0; i < block.size(); ++i) {
    ready_.push_back(block[i] * (from + slope * static_cast<float>(i)));
  }
}

std::span<const float> SoundTrack::Next(int64_t count) {
  ready_.erase(ready_.begin(), ready_.begin() + given_);
  given_ = count * kChannels;
  while (std::ssize(ready_) < given_) LimitBlock();
  return std::span(ready_).first(given_);
}

}  // namespace cineloom
