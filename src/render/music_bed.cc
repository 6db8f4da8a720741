#include "render/music_bed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "media/loudness.h"

namespace cineloom {
namespace {

constexpr double kDuckingDb = -12;
// The music is down when a line begins, and does not bob up in a short pause.
constexpr int64_t kDuckAttack = kSampleRate * 3 / 10;
constexpr int64_t kDuckRelease = kSampleRate * 7 / 10;
constexpr int64_t kShortestUnducked = kSampleRate * 3 / 2;

constexpr int64_t kMusicRise = kSampleRate / 2;
constexpr int64_t kMusicFall = kSampleRate * 2;
constexpr int64_t kLoopCrossfade = kSampleRate * 3 / 2;
constexpr int kBeatsPerBar = 4;

[[noreturn]] void FailMusic(const Music& music, std::string_view cause) {
  throw Error(ErrorKind::kBadInput, fmt::format("the music {} {}", Printable(music.file), cause));
}

}  // namespace

MusicBed::Pass::Pass(const Music& music, Swell shape) : file(music.file), swell(shape) {
  file.Skip(music.offset.In(kSampleTime));
}

MusicBed::MusicBed(const Music& music, int64_t length, const Spans& speech)
    : music_(music), length_(length) {
  if (!FileExists(music.file)) FailMusic(music, "is gone; put it back, or use --replan");
  if (!music.fingerprint.empty() && FingerprintFile(music.file) != music.fingerprint) {
    FailMusic(music, "has changed since the edit was planned; use --replan");
  }
  constexpr float kAudible = 0.003F;
  Pass pass(music, {});
  LoudnessMeter meter;
  int64_t whole = 0;
  int64_t audible = 0;
  samples_.resize(size_t{kSampleRate} / 100 * kChannels);
  for (int64_t count = 0; whole < length && (count = pass.file.Read(samples_)) > 0;) {
    meter.Add(samples_);
    whole += count;
    if (std::ranges::max(samples_) > kAudible) audible = whole;
  }
  const std::optional<double> found = meter.Integrated();
  if (!found) FailMusic(music, "is silent from its offset on");
  lufs_ = *found;
  PlanLoop(audible > 0 ? audible : whole, whole);

  for (const auto& [start, end] : speech) {
    if (ducks_.empty() || start - ducks_.back().second > kShortestUnducked) {
      ducks_.emplace_back(start, end);
    }
    ducks_.back().second = std::max(ducks_.back().second, end);
  }
}

// `audible` leaves out the silence with which the `whole` piece ends.
void MusicBed::PlanLoop(int64_t audible, int64_t whole) {
  if (whole >= length_) {
    period_ = length_;
    first_ = {0, 0, length_, length_};
    return;
  }
  const double beat = music_.bpm > 0 ? 60.0 * kSampleRate / music_.bpm : 0;
  // A piece that was made to loop may seem a little short of its last beat's end.
  const double room = std::min(static_cast<double>(audible) + beat, static_cast<double>(whole));
  int beats = beat > 0 ? static_cast<int>(room / beat + 0.1) : 0;
  if (beats >= kBeatsPerBar) beats -= beats % kBeatsPerBar;
  if (beats > 0) {
    // Whole bars, so that the beat carries on.
    period_ = std::llround(beats * beat);
    const int64_t end = std::min(period_ + kDeclickSamples, whole);
    first_ = {0, kDeclickSamples, end - kDeclickSamples, end};
    return;
  }
  const int64_t crossfade = std::min(kLoopCrossfade, audible / 4);
  period_ = std::max<int64_t>(audible - crossfade, kSampleRate / 10);
  first_ = {0, crossfade, audible - crossfade, audible};
}

double MusicBed::UnduckedShare() const {
  int64_t ducked = 0;
  for (const auto& [start, end] : ducks_) ducked += end - start;
  return std::lerp(1.0, GainOfDecibels(2 * kDuckingDb),
                   static_cast<double>(ducked) / static_cast<double>(length_));
}

float MusicBed::DuckingAt(int64_t sample) {
  static const auto lowest = static_cast<float>(GainOfDecibels(kDuckingDb));
  while (duck_ < ducks_.size() && sample >= ducks_[duck_].second + kDuckRelease) ++duck_;
  if (duck_ == ducks_.size()) return 1;
  const auto [start, end] = ducks_[duck_];
  const float depth = Swell{start - kDuckAttack, start, end, end + kDuckRelease}.At(sample);
  return std::lerp(1.0F, lowest, depth * depth);
}

void MusicBed::AddTo(std::span<float> mix, int64_t at, float gain) {
  const int64_t end = at + std::ssize(mix) / kChannels;
  for (; started_ * period_ < std::min(end, length_); ++started_) {
    const int64_t start = started_ * period_;
    passes_.emplace_back(music_, Swell{start, started_ == 0 ? 0 : start + first_.risen,
                                       start + first_.falling, start + first_.end});
  }
  sum_.assign(mix.size(), 0);
  for (Pass& pass : passes_) {
    const int64_t from = std::max(at, pass.swell.start);
    samples_.resize((end - from) * kChannels);
    pass.file.Read(samples_);
    pass.swell.Mix(samples_, from, gain, std::span(sum_).last(samples_.size()));
  }
  std::erase_if(passes_, [&](const Pass& pass) { return pass.swell.end <= end; });

  for (size_t i = 0; i < sum_.size(); ++i) {
    sum_[i] *= DuckingAt(at + static_cast<int64_t>(i / kChannels));
  }
  const Swell ends{0, std::min(kMusicRise, length_ / 8),
                   length_ - std::min(kMusicFall, length_ / 4), length_};
  ends.Mix(sum_, at, 1, mix);
}

}  // namespace cineloom
