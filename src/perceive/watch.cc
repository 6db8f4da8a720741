#include "perceive/watch.h"

#include <algorithm>

#include "base/record_file.h"
#include "compute/arithmetic/cells.h"
#include "compute/cell_kernels.h"
#include "compute/shrink.h"
#include "media/plane_reader.h"
#include "media/still_encoder.h"
#include "media/video_reader.h"
#include "perceive/bars.h"
#include "perceive/picture_sense.h"
#include "schema/memory.pb.h"
#include "schema/unit.pb.h"
#include "schema/watch.pb.h"

namespace cineloom {
namespace {

constexpr int kFramesPerBatch = 256;

// Picks the pictures that may become key frames. Shots are not known yet, so it takes one soon
// after every jump in the picture, and others at intervals; nearly every shot then has some.
class StillSampler {
 public:
  explicit StillSampler(int64_t ticks_per_second) : ticks_per_second_(ticks_per_second) {}

  bool Wants(const Signature& signature, int64_t ticks) {
    const bool first = frames_since_still_ < 0;
    const int step = first ? 0 : SumOfDifferences(signature.luma, previous_.luma);
    constexpr int kLeastJump = 5 * Signature::kWidth * Signature::kHeight;
    jumped_ = step > kLeastJump && step > *std::ranges::max_element(steps_) * 5 / 4;
    if (countdown_ == 0 && jumped_) countdown_ = kFramesAfterJump + 1;
    std::ranges::rotate(steps_, steps_.begin() + 1);
    steps_.back() = step;
    previous_ = signature;

    const bool after_jump = countdown_ == 1;
    countdown_ = std::max(countdown_ - 1, 0);
    ++frames_since_still_;
    const bool due = frames_since_still_ >= kLeastFramesApart &&
                     ticks - still_ticks_ >= kSecondsApart * ticks_per_second_;
    if (!first && !after_jump && !due) return false;
    frames_since_still_ = 0;
    still_ticks_ = ticks;
    return true;
  }

  // Into the picture that Wants was last asked about.
  bool jumped() const { return jumped_; }

 private:
  // The first frames of a shot are often blurred, or mixed with the last shot.
  static constexpr int kFramesAfterJump = 3;
  static constexpr int kSecondsApart = 2;
  static constexpr int kLeastFramesApart = 48;

  int64_t ticks_per_second_;
  Signature previous_;
  // Enough to span the repeated frames of animation.
  std::array<int, 3> steps_{};
  bool jumped_ = false;
  int countdown_ = 0;
  int frames_since_still_ = -1;
  int64_t still_ticks_ = 0;
};

using Senses = std::vector<std::unique_ptr<PictureSense>>;

// Shows the pictures after the range to the senses that ask for them.
void LookAhead(std::optional<Picture> picture, VideoReader& reader, Viewer& viewer,
               const Senses& senses) {
  for (int ahead = 0; picture; ++ahead, picture = reader.Next()) {
    Glimpse glimpse(*picture, viewer);
    bool wanted = false;
    for (const auto& sense : senses) {
      if (ahead < sense->lookahead()) sense->See(glimpse);
      wanted |= ahead + 1 < sense->lookahead();
    }
    if (!wanted) return;
  }
}

}  // namespace

Signature Sign(const YuvPlanes& planes) {
  Signature signature;
  Shrink(planes.luma, Signature::kWidth, signature.luma);
  Shrink(planes.blue, Signature::kChromaWidth, signature.blue);
  Shrink(planes.red, Signature::kChromaWidth, signature.red);
  if (planes.full_range) {
    LimitRange(signature.luma, kLumaSteps);
    LimitRange(signature.blue, kChromaSteps);
    LimitRange(signature.red, kChromaSteps);
  }
  return signature;
}

void WatchRange(const Memory& probed, const Range& range, const Senses& senses,
                const std::filesystem::path& file, const Checkpoint& checkpoint) {
  VideoReader reader(probed.film(), probed.media());
  PlaneReader plane_reader(kSampledSide);
  StillEncoder encoder(probed.film(), probed.media(), kKeyFrameSide);
  StillSampler sampler(probed.film().ticks_per_second());
  RecordWriter writer(file);
  Observation batch;
  FrameBatch& frames = *batch.mutable_frames();

  Viewer viewer(probed.film(), probed.media());
  const bool looks_ahead =
      std::ranges::any_of(senses, [](const auto& sense) { return sense->lookahead() > 0; });
  reader.Seek(range.start_ticks(),
              looks_ahead ? probed.film().duration_ticks() : range.end_ticks());
  std::optional<Picture> picture = reader.Next();
  for (; picture && picture->ticks < range.end_ticks(); picture = reader.Next()) {
    checkpoint(static_cast<double>(picture->ticks - range.start_ticks()) /
               static_cast<double>(range.end_ticks() - range.start_ticks()));
    if (frames.ticks_size() == kFramesPerBatch) {
      writer.Add(batch.SerializeAsString());
      frames.Clear();
    }
    const YuvPlanes planes = plane_reader.Read(*picture);
    const Signature signature = Sign(planes);
    frames.add_ticks(picture->ticks);
    frames.mutable_signatures()->append(reinterpret_cast<const char*>(&signature),
                                        sizeof signature);
    Glimpse glimpse(*picture, viewer);
    glimpse.still = sampler.Wants(signature, picture->ticks);
    glimpse.jump = sampler.jumped();
    for (const auto& sense : senses) sense->See(glimpse);
    if (!glimpse.still) continue;

    Observation observation;
    Still& still = *observation.mutable_still();
    still.set_ticks(picture->ticks);
    still.set_jpeg(encoder.Encode(*picture));
    if (auto margins = MeasureMargins(planes.luma, planes.full_range)) {
      *still.mutable_margins() = *std::move(margins);
    }
    writer.Add(observation.SerializeAsString());
  }
  frames.set_damaged(reader.damaged());
  writer.Add(batch.SerializeAsString());

  LookAhead(std::move(picture), reader, viewer, senses);
  Observation last;
  Observed& sensed = *last.mutable_sensed();
  for (const auto& sense : senses) sense->Finish(sensed);
  writer.Add(last.SerializeAsString());
  writer.Publish();
}

}  // namespace cineloom
