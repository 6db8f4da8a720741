#include "perceive/speech_windows.h"

#include <algorithm>

namespace cineloom {

std::vector<SpeechClip> ClipsOf(std::span<const SoundSpan> speech, int64_t film_length_ms) {
  constexpr int64_t kMarginMs = 400;
  static_assert(kLongestSpeechMs + 2 * kMarginMs <= kLongestWindowMs);
  std::vector<SpeechClip> clips;
  for (size_t i = 0; i < speech.size(); ++i) {
    const SoundSpan span = speech[i];
    const int64_t earliest = i == 0 ? 0 : (speech[i - 1].end_ms + span.start_ms) / 2;
    const int64_t latest =
        i + 1 == speech.size() ? film_length_ms : (span.end_ms + speech[i + 1].start_ms) / 2;
    clips.push_back({span,
                     {std::max(span.start_ms - kMarginMs, earliest),
                      std::min(span.end_ms + kMarginMs, latest)}});
  }
  return clips;
}

size_t ClipsInWindow(std::span<const SpeechClip> clips, int64_t longest_ms) {
  size_t best = 1;
  int64_t longest_pause = -1;
  int64_t length = 0;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (i > 0) {
      const int64_t pause = clips[i].speech.start_ms - clips[i - 1].speech.end_ms;
      if (pause >= longest_pause) best = i;
      if (3 * length >= 2 * longest_ms) longest_pause = std::max(longest_pause, pause);
    }
    length += clips[i].sound.length_ms();
    if (length > longest_ms) return best;
  }
  return clips.size();
}

}  // namespace cineloom
