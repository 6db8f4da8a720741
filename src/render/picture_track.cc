#include "render/picture_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "media/painting.h"

namespace cineloom {
namespace {

// The part of the shot at that moment that holds nothing of its neighbours.
std::pair<int64_t, int64_t> CleanShotAt(const Memory& film, int64_t ticks) {
  const auto& shots = film.shots();
  const auto next = std::ranges::upper_bound(shots, ticks, {}, &Shot::start_ticks);
  if (next == shots.begin()) return {ticks, ticks};
  const Shot& shot = *std::prev(next);
  const bool blends_out = next != shots.end() && next->transition() > Shot::CUT;
  return {shot.transition() > Shot::CUT ? shot.transition_end_ticks() : shot.start_ticks(),
          blends_out ? next->transition_start_ticks() : shot.end_ticks()};
}

// The deinterlacer must not see across a cut.
bool PlaysOn(const PlacedClip& before, const PlacedClip& clip) {
  return before.source == clip.source && before.end_ticks == clip.start_ticks &&
         clip.Overlap() == 0 && !clip.source->media().interlaced();
}

}  // namespace

PictureTrack::PictureTrack(const Schedule& schedule) : schedule_(schedule) { Load(current_, 0); }

void PictureTrack::Load(Deck& deck, size_t first) const {
  const std::vector<PlacedClip>& clips = schedule_.clips;
  size_t last = first;
  while (last + 1 < clips.size() && PlaysOn(clips[last], clips[last + 1])) ++last;
  const PlacedClip& head = clips[first];
  const PlacedClip& tail = clips[last];
  const Memory& film = *head.source;

  // A transition borrows what the shots have beyond the cut. The reel holds a frame for the rest.
  const auto ticks_in = [&](int64_t frames) { return schedule_.At(frames).In(head.Tick()); };
  const int64_t after = last + 1 < clips.size() ? clips[last + 1].Overlap() : 0;
  const int64_t start = std::max(head.start_ticks - ticks_in(head.Overlap()),
                                 CleanShotAt(film, head.start_ticks).first);
  const int64_t end =
      std::min(tail.end_ticks + ticks_in(after), CleanShotAt(film, tail.end_ticks - 1).second);

  if (!deck.reel || &deck.reel->source() != &film) {
    deck.reel.reset();
    deck.reel = std::make_unique<Reel>(film, schedule_.canvas);
  }
  deck.reel->Cue(std::min(start, head.start_ticks), std::max(end, tail.end_ticks));
  deck.first = first;
  deck.last = last;
}

const AVFrame& PictureTrack::PictureOf(Deck& deck, size_t clip, int64_t frame) const {
  const PlacedClip& placed = schedule_.clips[clip];
  const int64_t ticks = schedule_.TicksAt(placed, frame);
  return deck.reel->At(frame < placed.EndFrame() ? std::min(ticks, placed.end_ticks - 1) : ticks);
}

FramePtr PictureTrack::At(int64_t frame) {
  const std::vector<PlacedClip>& clips = schedule_.clips;
  while (clip_ + 1 < clips.size() &&
         frame >= clips[clip_ + 1].first_frame - clips[clip_ + 1].reach) {
    ++clip_;
  }
  const PlacedClip& clip = clips[clip_];
  const int64_t since_cut = frame - clip.first_frame;
  const bool joining = clip.reach > 0 && since_cut < clip.reach;
  // Until the cut, a fade shows the clip before it.
  const size_t shown = joining && clip.Overlap() == 0 && since_cut < 0 ? clip_ - 1 : clip_;
  if (!current_.Holds(shown)) {
    if (clips[shown].Overlap() > 0) std::swap(current_, outgoing_);
    Load(current_, shown);
  }
  const AVFrame& picture = PictureOf(current_, shown, frame);
  if (!joining) return SharePicture(picture);

  // From -1 at the transition's start, through 0 at the cut, to 1.
  const double phase = (static_cast<double>(since_cut) + 0.5) / static_cast<double>(clip.reach);
  if (clip.style == Transition::Style::kFade) {
    FramePtr faded = SharePicture(picture);
    DimPicture(*faded, std::abs(phase) - 0.5 / static_cast<double>(clip.reach));
    return faded;
  }
  FramePtr mixed = SharePicture(PictureOf(outgoing_, clip_ - 1, frame));
  const auto mix = clip.style == Transition::Style::kWipe ? WipePicture : DissolvePicture;
  mix(*mixed, picture, (phase + 1) / 2);
  return mixed;
}

}  // namespace cineloom
