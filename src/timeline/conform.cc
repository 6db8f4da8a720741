#include "timeline/conform.h"

#include <algorithm>

namespace cineloom {

void FitToSources(Conform& conform) {
  const auto in_edit = [&](const ConformClip& clip, int64_t frames) {
    return Time{frames, conform.SourceOf(clip).rate.Inverse()}.In(conform.rate.Inverse(),
                                                                  Rounding::kDown);
  };
  const ConformClip* last = nullptr;
  int64_t after_last = 0;
  for (ConformClip& clip : conform.clips) {
    const int64_t length = conform.SourceOf(clip).frames;
    clip.source_in = std::clamp<int64_t>(clip.source_in, 0, length - 1);
    const int64_t rest = std::max<int64_t>(in_edit(clip, length - clip.source_in), 1);
    clip.frames = std::min(clip.frames, rest);
    if (last != nullptr) {
      clip.record_in = last->RecordOut();
      clip.reach = std::min({clip.reach, after_last, in_edit(clip, clip.source_in), clip.frames / 2,
                             last->frames / 2});
    }
    if (clip.reach == 0) clip.style = Transition::Style::kCut;
    after_last = rest - clip.frames;
    last = &clip;
  }
  const ConformClip& first = conform.clips.front();
  conform.fade_in = first.record_in > 0 ? 0 : std::min(conform.fade_in, first.frames / 2);
  conform.fade_out = std::min(conform.fade_out, conform.clips.back().frames / 2);
}

}  // namespace cineloom
