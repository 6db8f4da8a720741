#include "perceive/signed_reader.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "compute/arithmetic/cells.h"
#include "compute/gpu.h"
#include "compute/shrink.h"
#include "media/nvdec.h"
#include "perceive/hard_cuts.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// What lies between anchors further apart could be a shot of its own.
constexpr double kWidestSkimSeconds = 0.21;
// Beyond this a change of light would be smeared, and a flash might pass for a fade.
constexpr double kFarthestAlikeDistance = 24;

// One launch and one wait serve this many.
constexpr size_t kFramesSignedAtOnce = 16;

Signature MixSignatures(const Signature& from, const Signature& to, int share_in_256) {
  Signature mixed;
  const auto mix = [share_in_256](const auto& a, const auto& b, auto& out) {
    for (size_t i = 0; i < out.size(); ++i)
      out[i] = static_cast<uint8_t>((a[i] * (256 - share_in_256) + b[i] * share_in_256 + 128) >> 8);
  };
  mix(from.luma, to.luma, mixed.luma);
  mix(from.blue, to.blue, mixed.blue);
  mix(from.red, to.red, mixed.red);
  return mixed;
}

std::vector<Signature> SignOnGpu(std::span<const Frame> frames) {
  std::vector<Signature> signatures(frames.size());
  StreamOfThread()->Sign(
      frames, {Signature::kWidth, Signature::kHeight},
      {Signature::kChromaWidth, Signature::kChromaHeight},
      {reinterpret_cast<uint8_t*>(signatures.data()), signatures.size() * sizeof(Signature)});
  return signatures;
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

SignedReader::SignedReader(const Film& film, const Media& media,
                           std::function<bool(int64_t)> is_wanted)
    : ticks_per_second_(film.ticks_per_second()),
      is_wanted_(std::move(is_wanted)),
      reader_(film, media, *this) {}

void SignedReader::Seek(int64_t start_ticks, int64_t end_ticks) {
  ready_.clear();
  last_ticks_ = INT64_MIN;
  reader_.Seek(start_ticks, end_ticks);
}

void SignedReader::Restart() {
  anchors_.clear();
  skimmed_.clear();
}

void SignedReader::Peek(const Picture& picture) {
  const YuvPlanes planes = planes_.Read(picture);
  anchors_[picture.ticks] = {window_.end(), planes.luma};
  window_.Push(Sign(planes));
  std::erase_if(anchors_, [&](const auto& entry) { return !window_.Holds(entry.second.number); });
}

bool SignedReader::AreAlike(int64_t first, int64_t second) const {
  return window_.Distance(first, second) < kFarthestAlikeDistance &&
         !MightBeCut(window_, first, second);
}

bool SignedReader::LeavesOut(int64_t ticks) {
  const auto after = anchors_.upper_bound(ticks);
  if (after == anchors_.begin() || after == anchors_.end()) return false;
  const auto before = std::prev(after);
  const double apart = static_cast<double>(after->first) - static_cast<double>(before->first);
  if (before->first == ticks ||
      apart > kWidestSkimSeconds * static_cast<double>(ticks_per_second_) ||
      !AreAlike(before->second.number, after->second.number)) {
    return false;
  }
  skimmed_[ticks] = MixSignatures(
      window_.signature(before->second.number), window_.signature(after->second.number),
      static_cast<int>(256 * static_cast<double>(ticks - before->first) / apart));
  return !is_wanted_(ticks);
}

void SignedReader::QueueSkimmedBefore(int64_t ticks) {
  while (!skimmed_.empty() && skimmed_.begin()->first < ticks) {
    const auto node = skimmed_.extract(skimmed_.begin());
    if (node.key() <= last_ticks_) continue;
    last_ticks_ = node.key();
    ready_.push_back({{nullptr, node.key()}, node.mapped(), true});
  }
}

Signature SignedReader::SignOnHost(const Picture& picture) {
  const YuvPlanes planes = planes_.Read(picture);
  // Cropping or grain makes it another picture than was peeked at.
  const auto anchor = anchors_.find(picture.ticks);
  if (anchor != anchors_.end() && CanViewInPlace(*picture.frame) &&
      anchor->second.luma == planes.luma && !IsInterlaced(*picture.frame)) {
    return window_.signature(anchor->second.number);
  }
  return Sign(planes);
}

void SignedReader::ReadMore() {
  std::vector<Frame> on_gpu;
  std::vector<Signature*> places;
  while (on_gpu.size() < kFramesSignedAtOnce) {
    std::optional<Picture> picture = reader_.Next();
    QueueSkimmedBefore(picture ? picture->ticks : INT64_MAX);
    if (!picture) break;
    last_ticks_ = picture->ticks;
    SignedPicture& next = ready_.emplace_back(*std::move(picture));
    FramePtr& frame = next.picture.frame;
    used_nvdec_ |= IsOnGpu(*frame);
    if (const std::optional<YuvPlanes> planes = ViewOnGpu(*frame)) {
      on_gpu.push_back(FrameOf(*planes));
      places.push_back(&next.signature);
      continue;
    }
    if (IsOnGpu(*frame)) frame = Download(*frame);
    const auto mixed = skimmed_.extract(last_ticks_);
    next.skimmed = !mixed.empty();
    next.signature = next.skimmed ? mixed.mapped() : SignOnHost(next.picture);
    break;
  }
  if (on_gpu.empty()) return;
  for (size_t i = 0; const Signature& signature : SignOnGpu(on_gpu)) *places[i++] = signature;
}

std::optional<SignedPicture> SignedReader::Next() {
  if (ready_.empty()) ReadMore();
  if (ready_.empty()) return std::nullopt;
  std::optional<SignedPicture> next = std::move(ready_.front());
  ready_.pop_front();
  return next;
}

}  // namespace cineloom
