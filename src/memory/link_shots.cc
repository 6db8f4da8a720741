#include "memory/link_shots.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"
#include "media/plane_reader.h"
#include "media/probe.h"
#include "media/still_encoder.h"
#include "media/video_reader.h"
#include "memory/watched_film.h"
#include "perceive/bars.h"
#include "perceive/cut_sense.h"
#include "perceive/palette.h"
#include "perceive/shot_detector.h"
#include "perceive/signed_reader.h"
#include "perceive/watch.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

using StillPlace = WatchedFilm::StillPlace;

// A shot has a key frame for each stretch of this length.
constexpr int64_t kSecondsPerKeyFrame = 10;

Shot::Transition TransitionOf(ShotBoundary::Kind kind) {
  if (kind == ShotBoundary::Kind::kDissolve) return Shot::DISSOLVE;
  return kind == ShotBoundary::Kind::kFade ? Shot::FADE : Shot::CUT;
}

void AddShots(const std::vector<ShotBoundary>& boundaries, Memory& memory) {
  const int64_t duration = memory.film().duration_ticks();
  const auto ticks_of = [&](int64_t frame) {
    return frame < memory.frame_ticks_size() ? memory.frame_ticks(static_cast<int>(frame))
                                             : duration;
  };
  Shot* shot = memory.add_shots();
  for (const ShotBoundary& boundary : boundaries) {
    shot->set_end_ticks(ticks_of(boundary.frame));
    shot = memory.add_shots();
    shot->set_start_ticks(ticks_of(boundary.frame));
    shot->set_transition(TransitionOf(boundary.kind));
    shot->set_transition_start_ticks(ticks_of(boundary.span_begin));
    shot->set_transition_end_ticks(ticks_of(boundary.span_end));
  }
  shot->set_end_ticks(duration);
}

void SetPalette(std::span<const PaletteCounts> pictures, Shot& shot) {
  std::array<int, kPaletteBins> sums{};
  for (const PaletteCounts& counts : pictures) {
    for (int bin = 0; bin < kPaletteBins; ++bin) sums[bin] += counts[bin];
  }
  const auto total = static_cast<float>(std::max(std::accumulate(sums.begin(), sums.end(), 0), 1));
  for (const int sum : sums) shot.add_palette(static_cast<float>(sum) / total);
}

// Gives every shot its key frames and palette, and keeps the way to their pictures.
class KeyFrames {
 public:
  KeyFrames(std::vector<std::filesystem::path> files, Observed& observed)
      : watched_(std::move(files), observed) {}

  const WatchedFilm& watched() const { return watched_; }

  // `palettes` has an entry for each still.
  void Choose(std::span<const PaletteCounts> palettes, Memory& memory,
              const Checkpoint& checkpoint) {
    for (int index = 0; index < memory.shots_size(); ++index) {
      Shot& shot = *memory.mutable_shots(index);
      // Pictures inside a dissolve or fade stand for neither shot.
      int64_t start = shot.transition_end_ticks();
      int64_t end = index + 1 < memory.shots_size()
                        ? memory.shots(index + 1).transition_start_ticks()
                        : shot.end_ticks();
      if (start >= end) std::tie(start, end) = std::pair(shot.start_ticks(), shot.end_ticks());
      const int first = FirstStillFrom(start);
      const int last = FirstStillFrom(end);
      if (first == last) {
        checkpoint(1);
        DecodeOne(index, std::midpoint(start, end), memory);
        continue;
      }
      SetPalette(palettes.subspan(first, last - first), shot);
      const int64_t count =
          1 + (end - start) / (kSecondsPerKeyFrame * memory.film().ticks_per_second());
      std::set<int> chosen;
      for (int64_t i = 0; i < count; ++i) {
        chosen.insert(NearestStill(start + (end - start) / (2 * count) * (2 * i + 1), first, last));
      }
      for (const int still : chosen) {
        stills_[memory.key_frames_size()] = still;
        Add(index, watched_.stills()[still].ticks, memory);
      }
    }
  }

  std::string Jpeg(int key_frame) const {
    const auto still = stills_.find(key_frame);
    return still == stills_.end() ? decoded_.at(key_frame)
                                  : watched_.ReadJpeg(watched_.stills()[still->second]);
  }

 private:
  static void Add(int shot, int64_t ticks, Memory& memory) {
    KeyFrame& frame = *memory.add_key_frames();
    frame.set_shot(shot);
    frame.set_ticks(ticks);
  }

  int FirstStillFrom(int64_t ticks) const {
    const auto& stills = watched_.stills();
    return static_cast<int>(std::ranges::lower_bound(stills, ticks, {}, &StillPlace::ticks) -
                            stills.begin());
  }

  // Among [first, last).
  int NearestStill(int64_t ticks, int first, int last) const {
    const int after = std::clamp(FirstStillFrom(ticks), first, last - 1);
    const int before = std::max(after - 1, first);
    const auto away = [&](int still) { return std::abs(watched_.stills()[still].ticks - ticks); };
    return away(before) <= away(after) ? before : after;
  }

  // For the rare shot, very short or between two dissolves, that the watch took no still of.
  void DecodeOne(int shot, int64_t near_ticks, Memory& memory) {
    const int64_t ticks = *std::prev(std::ranges::upper_bound(memory.frame_ticks(), near_ticks));
    VideoReader reader(memory.film(), memory.media());
    reader.Seek(ticks, memory.shots(shot).end_ticks());
    const std::optional<Picture> picture = reader.Next();
    if (!picture) {
      SetPalette({}, *memory.mutable_shots(shot));
      return;
    }
    PlaneReader planes(kSampledSide);
    const PaletteCounts counts =
        CountColours(CropSignature(Sign(planes.Read(*picture)), watched_.bars()));
    SetPalette({&counts, 1}, *memory.mutable_shots(shot));
    decoded_[memory.key_frames_size()] =
        StillEncoder(memory.film(), memory.media(), kKeyFrameSide).Encode(*picture);
    Add(shot, picture->ticks, memory);
  }

  WatchedFilm watched_;
  // Each key frame is in one of these.
  std::map<int, int> stills_;
  std::map<int, std::string> decoded_;
};

// A film that the demuxer reads to its end can still be beyond the decoder.
void CheckDamage(const WatchedFilm& watched, Memory& memory) {
  int64_t packets = 0;
  for (const SeekPoint& point : memory.media().seek_points()) packets += point.frames();
  const int64_t frames = std::ssize(watched.frame_ticks());
  // An interlaced picture may come as two packets.
  if (frames == 0 || (watched.damaged() > 0 && frames * 3 < packets)) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("cannot use {}: only {} of its {} pictures can be decoded",
                            Printable(memory.film().path()), frames, packets));
  }
  if (watched.damaged() == 0) return;
  // An unfinished download may have its full size and index, with zeros where the rest should be.
  const Film& film = memory.film();
  const double last = SecondsOf(film, watched.frame_ticks().back());
  if (frames < packets && FallsShort(last, SecondsOf(film, film.duration_ticks()))) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("cannot use {}: nothing after {} can be decoded; is it incomplete?",
                            Printable(film.path()), FormatClock(last)));
  }
  AddWarning(memory, kWatchStage, "some of its pictures are damaged, and were mended or left out");
}

}  // namespace

KeyFramePictures LinkShots(std::vector<std::filesystem::path> files, bool by_network,
                           Memory& memory, const Checkpoint& checkpoint) {
  const auto key_frames = std::make_shared<KeyFrames>(std::move(files), *memory.mutable_observed());
  const WatchedFilm& watched = key_frames->watched();
  CheckDamage(watched, memory);
  memory.mutable_frame_ticks()->Assign(watched.frame_ticks().begin(), watched.frame_ticks().end());
  *memory.mutable_film()->mutable_picture_area() =
      AreaInside(watched.bars(), memory.film(), memory.media());

  ShotDetector detector(static_cast<double>(memory.media().rate_num()) / memory.media().rate_den());
  std::vector<PaletteCounts> palettes;
  watched.ReadSignatures(
      [&](int64_t ticks, const Signature& signature) {
        if (!by_network) detector.Push(signature);
        if (palettes.size() < watched.stills().size() &&
            watched.stills()[palettes.size()].ticks == ticks) {
          palettes.push_back(CountColours(signature));
        }
      },
      checkpoint);
  AddShots(by_network ? BoundariesOf(memory.observed(), watched.frame_ticks()) : detector.Finish(),
           memory);
  key_frames->Choose(palettes, memory, checkpoint);
  return [key_frames](int key_frame) { return key_frames->Jpeg(key_frame); };
}

}  // namespace cineloom
