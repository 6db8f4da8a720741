#pragma once

#include <memory>

#include "compute/plane.h"
#include "media/picture.h"

struct SwsContext;

namespace cineloom {

// Whether the frame is planar 8-bit YUV, which ViewInPlace needs.
bool CanViewInPlace(const AVFrame& frame);
YuvPlanes ViewInPlace(const AVFrame& frame);

// Gives any picture as 8-bit YUV planes, as it is stored: not turned, stretched or tone-mapped.
class PlaneReader {
 public:
  // Most pictures are viewed in place. The rest are converted, and sampled down to `longest_side`.
  explicit PlaneReader(int longest_side) : longest_side_(longest_side) {}

  // Valid until the next call, and while `picture` lives.
  YuvPlanes Read(const Picture& picture);

 private:
  struct ScalerFreer {
    void operator()(SwsContext* scaler) const;
  };

  void Convert(const AVFrame& frame);

  int longest_side_;
  std::unique_ptr<SwsContext, ScalerFreer> scaler_;
  FramePtr converted_;
};

}  // namespace cineloom
