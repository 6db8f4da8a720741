#include "media/frame_samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "media/video_reader.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

double TicksPerFrame(const Film& film, const Media& media) {
  return static_cast<double>(film.ticks_per_second()) * media.rate_den() / media.rate_num();
}

int64_t SeekPointBefore(const Media& media, int64_t ticks) {
  const auto& points = media.seek_points();
  const auto after = std::ranges::upper_bound(points, ticks, {}, &SeekPoint::ticks);
  return after == points.begin() ? 0 : std::max<int64_t>(0, std::prev(after)->ticks());
}

}  // namespace

std::vector<int64_t> SpreadFrames(const Film& film, const Media& media, int most) {
  const double step = TicksPerFrame(film, media);
  const double frames =
      std::max(1.0, std::round(static_cast<double>(film.duration_ticks()) / step));
  std::vector<int64_t> ticks(static_cast<size_t>(std::clamp<double>(most, 0, frames)));
  const double stride = (frames - 1) / std::max(1.0, static_cast<double>(ticks.size()) - 1);
  for (size_t i = 0; i < ticks.size(); ++i)
    ticks[i] = std::llround(std::nearbyint(static_cast<double>(i) * stride) * step);
  return ticks;
}

void VisitFrames(const Film& film, const Media& media, std::span<const int64_t> ticks,
                 const std::function<void(const Picture&)>& visit) {
  // A container's clock may round a frame's time up.
  const auto slack = static_cast<int64_t>(TicksPerFrame(film, media) / 2);
  VideoReader reader(film, media);
  std::optional<Picture> shown;
  std::optional<Picture> next;
  for (const int64_t wanted : ticks) {
    const int64_t point = SeekPointBefore(media, wanted + slack);
    if (!shown || (next && next->ticks < point)) {
      reader.Seek(point, film.duration_ticks());
      next = reader.Next();
    }
    while (next && (!shown || next->ticks <= wanted + slack))
      shown = std::exchange(next, reader.Next());
    if (!shown) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("{} has no picture at {:.1f} s", Printable(film.path()),
                              SecondsOf(film, wanted)));
    }
    visit(*shown);
  }
}

}  // namespace cineloom
