#include "render/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "timeline/playing_rate.h"

namespace cineloom {
namespace {

Rational RateOf(const Memory& film) {
  return PlayingRate({film.media().rate_num(), film.media().rate_den()});
}

// The rate that most of the edit has, so that the fewest frames are dropped or repeated.
Rational ChooseRate(const std::vector<PlacedClip>& clips) {
  std::map<std::pair<int64_t, int64_t>, double> seconds;
  Rational usual;
  Rational highest{0, 1};
  for (const PlacedClip& clip : clips) {
    const Rational rate = RateOf(*clip.source);
    const double total = seconds[{rate.num, rate.den}] +=
        Time{clip.end_ticks - clip.start_ticks, clip.Tick()}.Seconds();
    if (total > seconds[{usual.num, usual.den}]) usual = rate;
    if (rate.ToDouble() > highest.ToDouble()) highest = rate;
  }
  // A slide show's rate would ruin the film beside it.
  constexpr double kSlowestFilm = 23.9;
  return usual.ToDouble() < kSlowestFilm ? highest : usual;
}

// The largest picture among the films. Their bars go when shapes differ, or bars would gain bars.
Canvas ChooseCanvas(const std::vector<PlacedClip>& clips) {
  const auto frame = [](const PlacedClip& clip) {
    return std::pair(clip.source->film().display_width(), clip.source->film().display_height());
  };
  const bool mixed = std::ranges::any_of(
      clips, [&](const PlacedClip& clip) { return frame(clip) != frame(clips.front()); });
  auto [width, height] = frame(clips.front());
  if (mixed) {
    const Area& largest = std::ranges::max_element(clips, {},
                                                   [](const PlacedClip& clip) {
                                                     const Area& area =
                                                         clip.source->film().picture_area();
                                                     return int64_t{area.width()} * area.height();
                                                   })
                              ->source->film()
                              .picture_area();
    width = largest.width();
    height = largest.height();
  }
  return {std::max(width / 2 * 2, 2), std::max(height / 2 * 2, 2), Canvas::Use::kVideo, mixed};
}

int EvenSide(double length) {
  return std::clamp(2 * static_cast<int>(std::lround(length / 2)), 2, kLongestVideoSide);
}

Canvas Resize(Canvas canvas, const VideoFormat& format, bool draft) {
  const double aspect = static_cast<double>(canvas.width) / canvas.height;
  if (format.width > 0 || format.height > 0) {
    canvas.width = format.width > 0 ? format.width : EvenSide(format.height * aspect);
    canvas.height = format.height > 0 ? format.height : EvenSide(format.width / aspect);
    if (std::abs(aspect * canvas.height / canvas.width - 1) > 0.02) canvas.crop_bars = true;
  }
  constexpr double kDraftSide = 640;
  const double scale = kDraftSide / std::max(canvas.width, canvas.height);
  if (draft && scale < 1) {
    canvas.width = EvenSide(canvas.width * scale);
    canvas.height = EvenSide(canvas.height * scale);
  }
  return canvas;
}

PlacedClip Locate(const Clip& clip, const Memory& source) {
  PlacedClip placed{&source};
  placed.start_ticks = clip.start.In(placed.Tick());
  placed.end_ticks = clip.end.In(placed.Tick());
  const Time duration{source.film().duration_ticks(), placed.Tick()};
  if (placed.start_ticks >= placed.end_ticks || placed.end_ticks > duration.ticks) {
    throw Error(
        ErrorKind::kBadInput,
        fmt::format("clip {} runs from {} to {}, which {} does not hold: it ends at {}", clip.id,
                    FormatClock(clip.start.Seconds()), FormatClock(clip.end.Seconds()), clip.film,
                    FormatClock(duration.Seconds())));
  }
  return placed;
}

void CountFrames(Schedule& schedule, int64_t lead_frames) {
  const double rate = schedule.rate.ToDouble();
  // In frames: what rounding has added to the video, and to the current unbroken run of sound.
  double excess = 0;
  double run_excess = 0;
  const PlacedClip* last = nullptr;
  for (PlacedClip& clip : schedule.clips) {
    constexpr double kMostDriftSeconds = 0.005;
    clip.continues = last != nullptr && last->source == clip.source &&
                     last->end_ticks == clip.start_ticks &&
                     std::abs(run_excess) <= kMostDriftSeconds * rate;
    if (!clip.continues) run_excess = 0;
    clip.first_frame = last == nullptr ? lead_frames : last->EndFrame();

    const double exact = Time{clip.end_ticks - clip.start_ticks, clip.Tick()}.Seconds() * rate;
    // Containers round times, so a clip of whole frames can seem a little off. It keeps them all.
    const bool whole =
        RateOf(*clip.source) == schedule.rate && std::abs(exact - std::round(exact)) < 0.1;
    clip.frames = std::max<int64_t>(std::llround(whole ? exact : exact - excess), 1);
    if (!whole) excess += static_cast<double>(clip.frames) - exact;
    run_excess += static_cast<double>(clip.frames) - exact;
    last = &clip;
  }
}

// A transition takes at most half of each clip, so that no two meet.
void PlaceTransitions(const Timeline& timeline, Schedule& schedule) {
  for (size_t i = 1; i < schedule.clips.size(); ++i) {
    const Transition& transition = timeline.clips[i].transition;
    if (transition.style == Transition::Style::kCut) continue;
    PlacedClip& clip = schedule.clips[i];
    clip.reach = std::min({(schedule.FramesIn(transition.length) + 1) / 2, clip.frames / 2,
                           schedule.clips[i - 1].frames / 2});
    if (clip.reach > 0) clip.style = transition.style;
    if (clip.style == Transition::Style::kFade) clip.continues = false;
  }
}

}  // namespace

int64_t Schedule::TicksAt(const PlacedClip& clip, int64_t frame) const {
  // The middle of a frame is safe from rounded timestamps, and centres any error of rate.
  const Time middle{2 * (frame - clip.first_frame) + 1, {rate.den, 2 * rate.num}};
  return clip.start_ticks + middle.In(clip.Tick(), Rounding::kDown);
}

Schedule MakeSchedule(const Timeline& timeline, const Sources& sources, bool draft) {
  const VideoFormat& format = timeline.dressing.output;
  Schedule schedule;
  for (const Clip& clip : timeline.clips)
    schedule.clips.push_back(Locate(clip, sources.at(clip.film)));
  schedule.rate = format.rate.value_or(ChooseRate(schedule.clips));
  schedule.canvas = Resize(ChooseCanvas(schedule.clips), format, draft);
  CountFrames(schedule, schedule.FramesIn(timeline.Lead()));
  PlaceTransitions(timeline, schedule);
  return schedule;
}

}  // namespace cineloom
