#include "render/film_sound.h"

#include <algorithm>

#include "media/loudness.h"

namespace cineloom {
namespace {

// More would only raise a film's hiss.
constexpr double kMostLevellingDb = 20;

// Calls `use` with the start and end of each line, and of all else that was heard as speech.
template <typename Use>
void ForEachUtterance(const Memory& film, const Use& use) {
  for (const Line& line : film.lines()) use(line.start_ticks(), line.end_ticks());
  for (const auto& heard : film.observed().speech()) use(heard.start_ticks(), heard.end_ticks());
}

}  // namespace

FilmSound::FilmSound(const Schedule& schedule) {
  const std::vector<PlacedClip>& clips = schedule.clips;
  for (size_t first = 0, last = 0; first < clips.size(); first = ++last) {
    while (last + 1 < clips.size() && clips[last + 1].continues) ++last;
    runs_.push_back(MakeRun(schedule, first, last));
  }
}

FilmSound::SoundRun FilmSound::MakeRun(const Schedule& schedule, size_t first, size_t last) {
  const PlacedClip& head = schedule.clips[first];
  const PlacedClip& tail = schedule.clips[last];
  const PlacedClip next =
      last + 1 < schedule.clips.size() ? schedule.clips[last + 1] : PlacedClip();
  // Sound is measured out by the frames, so it cannot drift from them.
  const auto sample_at = [&](int64_t frame) { return schedule.At(frame).In(kSampleTime); };
  const auto samples_in = [&](int64_t ticks) { return Time{ticks, head.Tick()}.In(kSampleTime); };

  // A transition borrows sound beyond the cut, but no word that the edit leaves out.
  int64_t before = std::min(schedule.At(head.Overlap()).In(head.Tick()), head.start_ticks);
  int64_t after = std::min(schedule.At(next.Overlap()).In(head.Tick()),
                           head.source->film().duration_ticks() - tail.end_ticks);
  if (before > 0 || after > 0) {
    ForEachUtterance(*head.source, [&](int64_t start, int64_t end) {
      if (start < head.start_ticks) before = std::clamp<int64_t>(head.start_ticks - end, 0, before);
      if (end > tail.end_ticks) after = std::clamp<int64_t>(start - tail.end_ticks, 0, after);
    });
  }

  Swell swell;
  swell.start = sample_at(head.first_frame) - samples_in(before);
  swell.risen = std::max(sample_at(head.first_frame + head.reach), swell.start + kDeclickSamples);
  const int64_t own_end =
      sample_at(tail.first_frame) + samples_in(tail.end_ticks - tail.start_ticks);
  swell.end = std::min(own_end, sample_at(tail.EndFrame())) + samples_in(after);
  swell.falling = std::min(sample_at(tail.EndFrame() - next.reach), swell.end - kDeclickSamples);
  return {head.source, head.start_ticks - before, swell};
}

FilmSound::Playing FilmSound::Start(const SoundRun& run) {
  Playing playing = std::exchange(finished_, {});
  if (!playing.reader || playing.run->source != run.source) {
    playing.reader = std::make_unique<AudioReader>(run.source->film(), run.source->media());
  }
  playing.run = &run;
  playing.reader->Seek(run.start_ticks);
  return playing;
}

bool FilmSound::Level(double lufs, const Checkpoint& checkpoint) {
  std::map<const Memory*, LoudnessMeter> meters;
  for (const SoundRun& run : runs_) {
    Playing playing = Start(run);
    for (int64_t at = run.swell.start; at < run.swell.end; at += kSampleRate) {
      checkpoint(0);
      samples_.resize(std::min<int64_t>(run.swell.end - at, kSampleRate) * kChannels);
      playing.reader->Read(samples_);
      meters[run.source].Add(samples_);
    }
    finished_ = std::move(playing);
  }
  for (const auto& [film, meter] : meters) {
    if (const std::optional<double> found = meter.Integrated()) {
      gains_[film] = static_cast<float>(GainOfDecibels(std::min(lufs - *found, kMostLevellingDb)));
    }
  }
  return !gains_.empty();
}

std::vector<std::pair<int64_t, int64_t>> FilmSound::Speech() const {
  std::vector<std::pair<int64_t, int64_t>> spans;
  for (const SoundRun& run : runs_) {
    if (run.source->media().audio_stream() < 0) continue;
    const auto place = [&](int64_t ticks) {
      const Time since{ticks - run.start_ticks, TickOf(run.source->film())};
      return std::clamp(run.swell.start + since.In(kSampleTime), run.swell.start, run.swell.end);
    };
    ForEachUtterance(*run.source, [&](int64_t start, int64_t end) {
      if (place(end) - place(start) > kSampleRate / 10)
        spans.emplace_back(place(start), place(end));
    });
  }
  std::ranges::sort(spans);
  return spans;
}

void FilmSound::AddTo(std::span<float> mix, int64_t at) {
  const int64_t end = at + std::ssize(mix) / kChannels;
  while (next_ < runs_.size() && runs_[next_].swell.start < end) {
    playing_.push_back(Start(runs_[next_++]));
  }
  for (const auto& [run, reader] : playing_) {
    const int64_t from = std::max(at, run->swell.start);
    const auto gain = gains_.find(run->source);
    samples_.resize((end - from) * kChannels);
    reader->Read(samples_);
    run->swell.Mix(samples_, from, gain == gains_.end() ? 1 : gain->second,
                   mix.last(samples_.size()));
  }
  while (!playing_.empty() && playing_.front().run->swell.end <= end) {
    finished_ = std::move(playing_.front());
    playing_.pop_front();
  }
}

}  // namespace cineloom
