#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/time.h"
#include "timeline/dressing.h"

// An edit in whole frames, as editing programs count. All exports are written from it.

namespace cineloom {

struct ConformSource {
  std::string film;
  // Absolute.
  std::filesystem::path file;
  // Frames a second.
  Rational rate;
  int64_t frames = 0;
  int width = 0;
  int height = 0;
  // 0 for a silent film.
  int channels = 0;
  int sample_rate = 0;
  // Its start timecode, in frames.
  int64_t first_frame = 0;
  bool drop_frame = false;
};

struct ConformClip {
  std::string id;
  // Index in Conform::sources.
  size_t source = 0;
  // In the film's frames, from its first picture.
  int64_t source_in = 0;
  // All that follow are in the edit's frames.
  int64_t record_in = 0;
  int64_t frames = 0;
  // The transition into it, which takes `reach` frames on each side of the cut.
  Transition::Style style = Transition::Style::kCut;
  int64_t reach = 0;
  // Empty unless a stage starts with it.
  std::string marker;
  std::string evidence;

  int64_t RecordOut() const { return record_in + frames; }
};

struct Conform {
  std::string name;
  Rational rate;
  bool drop_frame = false;
  int width = 0;
  int height = 0;
  std::vector<ConformSource> sources;
  // In playing order, without gaps. Before the first, the video shows its cover.
  std::vector<ConformClip> clips;
  // From and to black, in frames.
  int64_t fade_in = 0;
  int64_t fade_out = 0;

  const ConformSource& SourceOf(const ConformClip& clip) const { return sources[clip.source]; }
};

// Makes every clip and transition lie inside its film. A renderer can hold a last picture, but an
// editing program refuses what reaches beyond it.
void FitToSources(Conform& conform);

}  // namespace cineloom
