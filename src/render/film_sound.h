#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/checkpoint.h"
#include "render/schedule.h"
#include "render/swell.h"

namespace cineloom {

// The films' own sound, joined as their pictures are.
class FilmSound {
 public:
  explicit FilmSound(const Schedule& schedule);

  // Measures what the video uses of each film, and sets the one gain that brings it to that
  // loudness. False if all are silent.
  bool Level(double lufs, const Checkpoint& checkpoint);

  // Where somebody speaks, in samples of the video, ordered by start.
  std::vector<std::pair<int64_t, int64_t>> Speech() const;

  // Adds the sound from sample `at` on. Each call goes on from the last.
  void AddTo(std::span<float> mix, int64_t at);

 private:
  // Clips whose sound is unbroken.
  struct SoundRun {
    const Memory* source = nullptr;
    // Where in the film the swell starts.
    int64_t start_ticks = 0;
    Swell swell;
  };
  struct Playing {
    const SoundRun* run = nullptr;
    std::unique_ptr<AudioReader> reader;
  };

  static SoundRun MakeRun(const Schedule& schedule, size_t first, size_t last);
  Playing Start(const SoundRun& run);

  std::vector<SoundRun> runs_;
  std::map<const Memory*, float> gains_;
  size_t next_ = 0;
  std::list<Playing> playing_;
  // Kept open, as the next run is often of the same film.
  Playing finished_;
  std::vector<float> samples_;
};

}  // namespace cineloom
