#include "pipeline/archive_size.h"

#include <algorithm>
#include <bit>

#include "media/image_file.h"
#include "perceive/watch.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

constexpr int kLeastKeyFrameSide = 96;

double MostBytesFor(const Film& film) {
  // HDF5's own tables would leave a shorter film no room at all.
  constexpr double kShortestSeconds = 60;
  const double seconds = std::max(SecondsOf(film, film.duration_ticks()), kShortestSeconds);
  return kMostArchiveBytesAnHour * seconds / 3600;
}

bool IsCrowded(const Memory& memory) {
  return static_cast<double>(memory.observed().ByteSizeLong()) > MostBytesFor(memory.film()) / 3;
}

template <typename Rows>
void RoundEmbeddings(Rows& rows) {
  for (auto& row : rows) {
    for (float& value : *row.mutable_embedding())
      value = std::bit_cast<float>((std::bit_cast<uint32_t>(value) + 0x8000U) & 0xFFFF0000U);
  }
}

double RoomForPictures(const Memory& memory) {
  constexpr double kTablesBytes = 300e3;
  // Its columns, its lines, and a summary that a model may write later.
  constexpr double kShotBytes = 1500;
  // The rest is for what is guessed here.
  constexpr double kFilled = 0.93;
  const double packed = IsCrowded(memory) ? 0.5 : 1;
  return kFilled * MostBytesFor(memory.film()) - kTablesBytes - kShotBytes * memory.shots_size() -
         8.0 * memory.frame_ticks_size() -
         packed * static_cast<double>(memory.observed().ByteSizeLong());
}

// The share of their bytes that the pictures keep at that size, going by some of them.
double ShareKeptAt(int side, const KeyFramePictures& pictures, int count) {
  constexpr int kMostTried = 100;
  double before = 0;
  double after = 0;
  for (int i = 0; i < count; i += 1 + count / kMostTried) {
    std::string jpeg = pictures(i);
    before += static_cast<double>(jpeg.size());
    after += static_cast<double>(ShrinkJpeg(std::move(jpeg), side).size());
  }
  return after / before;
}

}  // namespace

void FitEmbeddings(Memory& memory) {
  if (!IsCrowded(memory)) return;
  Observed& observed = *memory.mutable_observed();
  RoundEmbeddings(*observed.mutable_faces());
  RoundEmbeddings(*observed.mutable_objects());
  RoundEmbeddings(*observed.mutable_scenery());
  RoundEmbeddings(*observed.mutable_voices());
}

KeyFramePictures FitKeyFrames(KeyFramePictures pictures, const Memory& memory,
                              const Checkpoint& checkpoint) {
  constexpr int kStep = 32;
  const int count = memory.key_frames_size();
  double bytes = 0;
  for (int i = 0; i < count; ++i) bytes += static_cast<double>(pictures(i).size());
  const double room = RoomForPictures(memory);
  if (count == 0 || bytes <= room) return pictures;
  int side = kKeyFrameSide - kStep;
  for (; side > kLeastKeyFrameSide && bytes * ShareKeptAt(side, pictures, count) > room;
       side -= kStep) {
    checkpoint(1);
  }
  return [side, whole = std::move(pictures)](int i) { return ShrinkJpeg(whole(i), side); };
}

}  // namespace cineloom
