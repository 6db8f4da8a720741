#include "render/cover.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "base/error.h"
#include "render/reel.h"

namespace cineloom {
namespace {

constexpr int kCoverCandidates = 12;

int64_t TicksShared(const PlacedClip& clip, const Appearance& appearance) {
  return std::min(clip.end_ticks, appearance.end_ticks()) -
         std::max(clip.start_ticks, appearance.start_ticks());
}

// The name of whoever's face the clips show longest; empty if they show nobody known.
std::string MainCharacter(const Schedule& schedule) {
  std::map<std::string, double> seconds;
  for (const PlacedClip& clip : schedule.clips) {
    for (const Appearance& appearance : clip.source->appearances()) {
      const int64_t ticks = TicksShared(clip, appearance);
      if (ticks <= 0 || appearance.character() < 0 || appearance.faces().empty()) continue;
      seconds[clip.source->characters(appearance.character()).name()] +=
          Time{ticks, clip.Tick()}.Seconds();
    }
  }
  const auto longest =
      std::ranges::max_element(seconds, {}, [](const auto& pair) { return pair.second; });
  return longest == seconds.end() ? "" : longest->first;
}

// From 0 to 1: how well lit and how sharp a part of a picture is.
double LookOf(const Plane& part) {
  // On a grid of one fineness whatever the size, so that grain does not pass for detail.
  const int step = std::max(1, part.height / 96);
  double sum = 0;
  double detail = 0;
  int count = 0;
  for (int y = step; y + step < part.height; y += step) {
    const uint8_t* row = part.Row(y);
    for (int x = step; x + step < part.width; x += step, ++count) {
      sum += row[x];
      detail += std::abs(4 * row[x] - row[x - step] - row[x + step] - part.Row(y - step)[x] -
                         part.Row(y + step)[x]);
    }
  }
  if (count == 0) return 0;
  constexpr double kWellLit = 130;
  constexpr double kCrisp = 12;
  const double off = (sum / count - kWellLit) / 60;
  return std::exp(-off * off / 2) * detail / (detail + kCrisp * count);
}

}  // namespace

CoverMaker::CoverMaker(const Timeline& timeline, const Sources& sources, const Schedule& schedule)
    : dressing_(timeline.dressing), schedule_(schedule) {
  if (const Cover& cover = dressing_.cover; !cover.film.empty()) {
    CoverCandidate& given = candidates_.emplace_back();
    given.source = &sources.at(cover.film);
    given.ticks = cover.time.In(TickOf(given.source->film()));
    if (given.ticks >= given.source->film().duration_ticks()) {
      throw Error(ErrorKind::kBadInput, fmt::format("the cover is at {}, after the end of {}",
                                                    FormatClock(cover.time.Seconds()), cover.film));
    }
    return;
  }
  AddFaces();
  if (candidates_.empty()) AddSpread();
  std::ranges::sort(candidates_, {}, &CoverCandidate::frame);
}

// Nothing if the frame is outside the clip, or in one of its transitions.
std::optional<CoverMaker::CoverCandidate> CoverMaker::CandidateAt(size_t clip,
                                                                  int64_t frame) const {
  const std::vector<PlacedClip>& clips = schedule_.clips;
  const PlacedClip& placed = clips[clip];
  const int64_t leaving = clip + 1 < clips.size() ? clips[clip + 1].reach : 0;
  if (frame < placed.first_frame + placed.reach || frame >= placed.EndFrame() - leaving) {
    return std::nullopt;
  }
  const int64_t ticks = std::min(schedule_.TicksAt(placed, frame), placed.end_ticks - 1);
  return CoverCandidate{placed.source, ticks, frame, 1, std::nullopt, false};
}

void CoverMaker::AddFaces() {
  const std::string main = MainCharacter(schedule_);
  std::vector<CoverCandidate> faces;
  for (size_t i = 0; i < schedule_.clips.size() && !main.empty(); ++i) {
    const PlacedClip& clip = schedule_.clips[i];
    const Memory& film = *clip.source;
    for (const Appearance& appearance : film.appearances()) {
      if (TicksShared(clip, appearance) <= 0 || appearance.character() < 0 ||
          film.characters(appearance.character()).name() != main) {
        continue;
      }
      for (const int row : appearance.faces()) {
        if (row < 0 || row >= film.observed().faces_size()) continue;
        const FaceSighting& face = film.observed().faces(row);
        const Time since{face.ticks() - clip.start_ticks, clip.Tick()};
        auto candidate = CandidateAt(i, clip.first_frame + schedule_.FramesIn(since));
        if (!candidate) continue;
        // Large, frontal and certain.
        candidate->promise =
            std::min<double>(face.height(), 0.4) * face.score() / (1 + face.turn() * face.turn());
        candidate->face = Region{face.x(), face.y(), face.width(), face.height()};
        faces.push_back(*candidate);
      }
    }
  }
  std::ranges::stable_sort(faces, std::greater(), &CoverCandidate::promise);
  const int64_t apart = schedule_.FramesIn({500, kMilliseconds});
  for (const CoverCandidate& face : faces) {
    const auto near = [&](const CoverCandidate& other) {
      return std::abs(other.frame - face.frame) <= apart;
    };
    if (std::ranges::none_of(candidates_, near)) candidates_.push_back(face);
    if (candidates_.size() == kCoverCandidates) return;
  }
}

void CoverMaker::AddSpread() {
  const PlacedClip& first = schedule_.clips.front();
  const int64_t frames = schedule_.Frames() - first.first_frame;
  size_t clip = 0;
  for (int i = 0; i < kCoverCandidates; ++i) {
    const int64_t frame =
        first.first_frame + (2 * i + 1) * frames / (int64_t{2} * kCoverCandidates);
    while (frame >= schedule_.clips[clip].EndFrame()) ++clip;
    if (const auto candidate = CandidateAt(clip, frame)) candidates_.push_back(*candidate);
  }
  if (candidates_.empty())
    candidates_.push_back({first.source, first.start_ticks, -1, 1, {}, false});
}

CoverMaker::Region CoverMaker::OnCanvas(const CoverCandidate& candidate) const {
  const Canvas& canvas = schedule_.canvas;
  const Film& film = candidate.source->film();
  const Region region = candidate.face.value_or(Region());
  // The middle of what is shown of the film lies on the middle of the canvas.
  Region shown{0, 0, 1.0 * film.display_width(), 1.0 * film.display_height()};
  if (const Area& area = film.picture_area(); canvas.crop_bars) {
    shown = {1.0 * area.x(), 1.0 * area.y(), 1.0 * area.width(), 1.0 * area.height()};
  }
  const double scale = std::min(canvas.width / shown.width, canvas.height / shown.height);
  const double across = scale / canvas.width;
  const double down = scale / canvas.height;
  return {0.5 + (region.x * film.display_width() - shown.x - shown.width / 2) * across,
          0.5 + (region.y * film.display_height() - shown.y - shown.height / 2) * down,
          region.width * film.display_width() * across,
          region.height * film.display_height() * down};
}

void CoverMaker::Judge(CoverCandidate& candidate, const AVFrame& picture) {
  candidate.seen = true;
  const Plane luma = LumaOf(picture);
  const Region region = OnCanvas(candidate);
  const auto pixel = [](double share, int length) {
    return std::clamp(static_cast<int>(share * length), 0, length - 1);
  };
  const int left = pixel(region.x, luma.width);
  const int top = pixel(region.y, luma.height);
  const double score =
      candidate.promise *
      LookOf({luma.Row(top) + left, luma.stride, pixel(region.x + region.width, luma.width) - left,
              pixel(region.y + region.height, luma.height) - top});
  if (best_picture_ && !(score > best_score_)) return;
  best_ = candidate;
  best_score_ = score;
  best_picture_ = SharePicture(picture);
}

void CoverMaker::Watch(const AVFrame& picture, int64_t frame) {
  for (CoverCandidate& candidate : candidates_) {
    if (candidate.frame == frame && !candidate.seen) Judge(candidate, picture);
  }
}

FramePtr CoverMaker::Make(Typesetter& typesetter) {
  std::unique_ptr<Reel> reel;
  for (CoverCandidate& candidate : candidates_) {
    if (candidate.seen) continue;
    if (!reel || &reel->source() != candidate.source) {
      reel = std::make_unique<Reel>(*candidate.source, schedule_.canvas);
    }
    reel->Cue(candidate.ticks, candidate.ticks + 1);
    Judge(candidate, reel->At(candidate.ticks));
  }
  FramePtr cover = SharePicture(*best_picture_);
  const Film& film = best_.source->film();
  const std::string& films_title = film.title().empty() ? film.id() : film.title();
  const std::string title =
      dressing_.cover.title.value_or(dressing_.title.empty() ? films_title : dressing_.title);
  if (title.empty()) return cover;
  // At the foot, unless the face is there.
  const Region face = OnCanvas(best_);
  const bool low = best_.face && face.y + face.height / 2 > 0.6;
  typesetter.Set(title, {0.115, low ? 0.0 : 1.0, 0.42}).PaintOn(*cover, 1);
  return cover;
}

}  // namespace cineloom
