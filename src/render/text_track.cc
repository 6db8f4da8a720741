#include "render/text_track.h"

#include <algorithm>
#include <cmath>

#include "render/captions.h"

namespace cineloom {
namespace {

// They keep to different thirds of the picture, so that all can show at once.
constexpr TextStyle kSummaryStyle{0.054, 0, 0.26};
constexpr TextStyle kTitleStyle{0.11, 0.5, 0.46};
constexpr TextStyle kChapterStyle{0.08, 0.5, 0.46};
constexpr TextStyle kSubtitleStyle{0.058, 1, 0.26};

constexpr Time kTextFade{350, kMilliseconds};

}  // namespace

TextTrack::TextTrack(const Timeline& timeline, const Schedule& schedule, Typesetter& typesetter)
    : typesetter_(typesetter) {
  const Dressing& dressing = timeline.dressing;
  if (dressing.ShowsTitleOverFootage()) {
    Add(schedule, {ClipText::Kind::kTitle, dressing.title, kNoTime, kTitleLength},
        schedule.clips.front().first_frame);
  }
  for (size_t i = 0; i < timeline.clips.size(); ++i) {
    for (const ClipText& text : timeline.clips[i].texts) {
      Add(schedule, text, schedule.clips[i].first_frame);
    }
  }
  if (dressing.subtitles == Dressing::Subtitles::kBurnt) {
    for (const TextCue& cue : CaptionsFor(schedule)) {
      texts_.push_back({cue.text, kSubtitleStyle, schedule.FramesIn({cue.start_ms, kMilliseconds}),
                        schedule.FramesIn({cue.end_ms, kMilliseconds})});
    }
  }
  std::ranges::stable_sort(texts_, {}, &ScreenText::first_frame);
}

void TextTrack::Add(const Schedule& schedule, const ClipText& text, int64_t clip_frame) {
  const int64_t first = clip_frame + schedule.FramesIn(text.offset);
  const int64_t end = std::min(first + schedule.FramesIn(text.length), schedule.Frames());
  ScreenText shown{text.text, kSummaryStyle, first, end,
                   std::min(schedule.FramesIn(kTextFade), (end - first) / 4)};
  if (text.kind == ClipText::Kind::kTitle) shown.style = kTitleStyle;
  if (text.kind == ClipText::Kind::kChapter) {
    shown.style = kChapterStyle;
    shown.backdrop = 0.45;
  }
  if (!text.text.empty()) texts_.push_back(std::move(shown));
}

void TextTrack::PaintOn(AVFrame& picture, int64_t frame) {
  const auto drop_ended = [&] {
    std::erase_if(showing_, [&](const auto& shown) { return shown.first->end_frame <= frame; });
  };
  drop_ended();
  for (; next_ < texts_.size() && texts_[next_].first_frame <= frame; ++next_) {
    const ScreenText& text = texts_[next_];
    Lettering lettering = typesetter_.Set(text.text, text.style);
    // Two for one place, as when people speak at once, stand one beyond the other.
    for (const auto& [other, earlier] : showing_) {
      const Stencil& taken = earlier.ink;
      Stencil& ink = lettering.ink;
      if (other->style.place != text.style.place || ink.y + ink.height <= taken.y ||
          taken.y + taken.height <= ink.y) {
        continue;
      }
      lettering.shadow.y = ink.y =
          text.style.place > 0.5 ? taken.y - ink.height : taken.y + taken.height;
    }
    showing_.emplace_back(&text, std::move(lettering));
  }
  drop_ended();

  const auto opacity = [&](const ScreenText& text) {
    const int64_t inside = std::min(frame - text.first_frame + 1, text.end_frame - frame);
    return std::min(static_cast<double>(inside) / static_cast<double>(text.fade + 1), 1.0);
  };
  for (const auto& [text, lettering] : showing_) {
    DimPicture(picture, std::lerp(1.0, text->backdrop, opacity(*text)));
  }
  for (const auto& [text, lettering] : showing_) lettering.PaintOn(picture, opacity(*text));
}

}  // namespace cineloom
