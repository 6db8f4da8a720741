#pragma once

#include <filesystem>

namespace cineloom {

// What the first minutes of a piece of music sound like.
struct MusicStudy {
  // Where the silence at its start ends.
  double start_seconds = 0;
  // 0 if it keeps no steady beat.
  double bpm = 0;
  // The first beat, if it has one.
  double beat_seconds = 0;
  // From 0 for held notes to 1 for many sharp ones.
  double energy = 0;
};

// Throws Error(kBadInput) for a file that cannot be played, or that holds next to no sound.
MusicStudy StudyMusic(const std::filesystem::path& path);

}  // namespace cineloom
