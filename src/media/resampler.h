#pragma once

extern "C" {
#include <libswresample/swresample.h>
}

#include <vector>

#include "base/time.h"
#include "media/libav.h"

namespace cineloom {

// Brings one unbroken run of frames of one format to stereo at kSampleRate.
class Resampler {
 public:
  explicit Resampler(const AVFrame& like);

  bool Takes(const AVFrame& frame) const {
    return frame.format == format_ && frame.sample_rate == rate_ &&
           frame.ch_layout.nb_channels == channels_;
  }

  // How much it has been given.
  Time Length() const { return {taken_, {1, rate_}}; }

  // Appends to `samples`. Null gives what is still inside.
  void Convert(const AVFrame* frame, std::vector<float>& samples);

 private:
  std::unique_ptr<SwrContext, FreeBy<swr_free>> context_;
  int format_;
  int rate_;
  int channels_;
  int64_t taken_ = 0;
};

}  // namespace cineloom
