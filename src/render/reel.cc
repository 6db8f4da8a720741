#include "render/reel.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {

Reel::Reel(const Memory& source, const Canvas& canvas)
    : source_(source),
      reader_(source.film(), source.media()),
      fitter_(source.film(), source.media(), canvas) {}

void Reel::Cue(int64_t start_ticks, int64_t end_ticks) {
  const auto& ticks = source_.frame_ticks();
  const auto after = std::ranges::upper_bound(ticks, start_ticks);
  reader_.Seek(after == ticks.begin() ? 0 : *std::prev(after), end_ticks);
  shown_.reset();
  next_ = pictures_.emplace(reader_).Next();
  if (!next_) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("cannot decode {} at {}", Printable(source_.film().path()),
                            FormatClock(Time{start_ticks, TickOf(source_.film())}.Seconds())));
  }
}

const AVFrame& Reel::At(int64_t ticks) {
  std::optional<Picture> newest;
  while (pictures_ && next_ && (next_->ticks <= ticks || (!shown_ && !newest))) {
    newest = std::exchange(next_, pictures_->Next());
  }
  if (newest) shown_ = fitter_.Fit(*newest);
  return *shown_;
}

}  // namespace cineloom
