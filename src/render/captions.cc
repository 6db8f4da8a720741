#include "render/captions.h"

#include <algorithm>

#include "render/schedule.h"

namespace cineloom {

std::vector<TextCue> CaptionsFor(const Schedule& schedule) {
  // Less of a line than this is a rough cue time, not speech.
  constexpr int64_t kShortestPieceMs = 200;
  std::vector<TextCue> captions;
  const auto& clips = schedule.clips;
  for (size_t first = 0, last = 0; first < clips.size(); first = ++last) {
    // Clips that follow each other in their film are one stretch, so a line across them stays
    // whole.
    const PlacedClip& clip = clips[first];
    while (last + 1 < clips.size() && clips[last + 1].source == clip.source &&
           clips[last + 1].start_ticks == clips[last].end_ticks) {
      ++last;
    }
    const int64_t starts_ms = schedule.At(clip.first_frame).In(kMilliseconds);
    const int64_t ends_ms =
        schedule.At(clips[last].first_frame + clips[last].frames).In(kMilliseconds);
    const auto place = [&](int64_t ticks) {
      const int64_t ms = starts_ms + Time{ticks - clip.start_ticks, clip.Tick()}.In(kMilliseconds);
      return std::clamp(ms, starts_ms, ends_ms);
    };
    for (const Line& line : clip.source->lines()) {
      const int64_t start = place(line.start_ticks());
      const int64_t end = place(line.end_ticks());
      const bool whole =
          line.start_ticks() >= clip.start_ticks && line.end_ticks() <= clips[last].end_ticks;
      if (end - start >= (whole ? 1 : kShortestPieceMs))
        captions.push_back({start, end, line.text(), {}});
    }
  }
  return captions;
}

}  // namespace cineloom
