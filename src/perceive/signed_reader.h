#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "media/plane_reader.h"
#include "media/video_reader.h"
#include "perceive/frame_window.h"
#include "perceive/signature.h"

namespace cineloom {

// Pictures that are not 8-bit YUV are sampled down to this before they are signed.
inline constexpr int kSampledSide = 384;

Signature Sign(const YuvPlanes& planes);

struct SignedPicture {
  // Without a frame if it was not decoded. The frame may be on the GPU.
  Picture picture;
  Signature signature;
  // Its signature is a mixture of its neighbours', even if it was decoded after all.
  bool skimmed = false;
};

// Gives every picture of a range with its signature, but decodes as few as it can. A picture that
// no other refers to is skimmed if those on both sides of it show the same thing, as no cut can
// then lie between them. `film` and `media` must outlive it.
class SignedReader : private Skimmer {
 public:
  // A skimmed picture is decoded too if `is_wanted`, which has no bearing on any signature.
  SignedReader(const Film& film, const Media& media, std::function<bool(int64_t ticks)> is_wanted);

  // As VideoReader's.
  void Seek(int64_t start_ticks, int64_t end_ticks);
  std::optional<SignedPicture> Next();
  int64_t damaged() const { return reader_.damaged(); }

  bool used_nvdec() const { return used_nvdec_; }

 private:
  // A picture that others refer to.
  struct Anchor {
    // In `window_`.
    int64_t number = 0;
    Plane luma;
  };

  void Restart() override;
  void Peek(const Picture& picture) override;
  bool LeavesOut(int64_t ticks) override;

  bool AreAlike(int64_t first, int64_t second) const;
  void ReadMore();
  void QueueSkimmedBefore(int64_t ticks);
  Signature SignOnHost(const Picture& picture);

  int64_t ticks_per_second_;
  std::function<bool(int64_t)> is_wanted_;
  PlaneReader planes_{kSampledSide};
  VideoReader reader_;
  // The latest anchors, in the order of decoding.
  FrameWindow window_{1};
  // Both by ticks.
  std::map<int64_t, Anchor> anchors_;
  std::map<int64_t, Signature> skimmed_;
  std::deque<SignedPicture> ready_;
  int64_t last_ticks_ = INT64_MIN;
  bool used_nvdec_ = false;
};

}  // namespace cineloom
