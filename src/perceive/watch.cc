#include "perceive/watch.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/progress.h"
#include "base/record_file.h"
#include "compute/cell_kernels.h"
#include "compute/gpu.h"
#include "media/plane_reader.h"
#include "media/still_encoder.h"
#include "perceive/bars.h"
#include "perceive/picture_sense.h"
#include "perceive/signed_reader.h"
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

  bool Wants(const SignedPicture& seen) {
    const Signature& signature = seen.signature;
    const int64_t ticks = seen.picture.ticks;
    const bool first = frames_since_still_ < 0;
    const int step = first ? 0 : SumOfDifferences(signature.luma, previous_.luma);
    constexpr int kLeastJump = 5 * Signature::kWidth * Signature::kHeight;
    jumped_ = step > kLeastJump && step > *std::ranges::max_element(steps_) * 5 / 4;
    if (countdown_ == 0 && jumped_) countdown_ = kFramesAfterJump + 1;
    std::ranges::rotate(steps_, steps_.begin() + 1);
    steps_.back() = step;
    previous_ = signature;

    const bool after_jump = countdown_ == 1;
    if (!after_jump || !seen.skimmed) countdown_ = std::max(countdown_ - 1, 0);
    ++frames_since_still_;
    const bool due = frames_since_still_ >= kLeastFramesApart &&
                     ticks - still_ticks_ >= kSecondsApart * ticks_per_second_;
    if (seen.skimmed || (!first && !after_jump && !due)) return false;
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

void Show(const SignedPicture& seen, Glimpse& glimpse, PictureSense& sense) {
  // So what a sense finds does not depend on which others run beside it.
  if (!seen.skimmed || (seen.picture.frame && sense.Insists(seen.picture.ticks)))
    sense.See(glimpse);
}

// Shows the pictures after the range to the senses that ask for them.
void LookAhead(std::optional<SignedPicture> seen, SignedReader& reader, Viewer& viewer,
               const Senses& senses) {
  for (int ahead = 0; seen; ++ahead, seen = reader.Next()) {
    Glimpse glimpse(seen->picture, viewer);
    bool wanted = false;
    for (const auto& sense : senses) {
      if (ahead < sense->lookahead()) Show(*seen, glimpse, *sense);
      wanted |= ahead + 1 < sense->lookahead();
    }
    if (!wanted) return;
  }
}

void WarnUnlessOnGpu(const Memory& probed, const SignedReader& reader) {
  if (GpuInUse() == nullptr || reader.used_nvdec()) return;
  Log(fmt::format("warning: NVDEC does not take the picture of {} ({}), so the CPU decodes it",
                  Printable(probed.film().path()), probed.media().video_codec()));
}

}  // namespace

void WatchRange(const Memory& probed, const Range& range, const Senses& senses,
                const std::filesystem::path& file, const Checkpoint& checkpoint) {
  SignedReader reader(probed.film(), probed.media(), [&](int64_t ticks) {
    return std::ranges::any_of(senses, [&](const auto& sense) { return sense->Insists(ticks); });
  });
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
  std::optional<SignedPicture> seen = reader.Next();
  if (seen && range.start_ticks() == 0) WarnUnlessOnGpu(probed, reader);
  for (; seen && seen->picture.ticks < range.end_ticks(); seen = reader.Next()) {
    const int64_t ticks = seen->picture.ticks;
    checkpoint(static_cast<double>(ticks - range.start_ticks()) /
               static_cast<double>(range.end_ticks() - range.start_ticks()));
    if (frames.ticks_size() == kFramesPerBatch) {
      writer.Add(batch.SerializeAsString());
      frames.Clear();
    }
    frames.add_ticks(ticks);
    frames.mutable_signatures()->append(reinterpret_cast<const char*>(&seen->signature),
                                        sizeof(Signature));
    Glimpse glimpse(seen->picture, viewer);
    glimpse.still = sampler.Wants(*seen);
    glimpse.jump = sampler.jumped();
    for (const auto& sense : senses) Show(*seen, glimpse, *sense);
    if (!glimpse.still) continue;

    Observation observation;
    Still& still = *observation.mutable_still();
    still.set_ticks(ticks);
    still.set_jpeg(encoder.Encode(glimpse.on_host()));
    const YuvPlanes planes = plane_reader.Read(glimpse.on_host());
    if (auto margins = MeasureMargins(planes.luma, planes.full_range)) {
      *still.mutable_margins() = *std::move(margins);
    }
    writer.Add(observation.SerializeAsString());
  }
  frames.set_damaged(reader.damaged());
  writer.Add(batch.SerializeAsString());

  LookAhead(std::move(seen), reader, viewer, senses);
  Observation last;
  Observed& sensed = *last.mutable_sensed();
  for (const auto& sense : senses) sense->Finish(sensed);
  writer.Add(last.SerializeAsString());
  writer.Publish();
}

}  // namespace cineloom
