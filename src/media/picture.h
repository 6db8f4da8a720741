#pragma once

#include <cstdint>
#include <memory>
#include <string>

struct AVFrame;

namespace cineloom {

struct FrameFreer {
  void operator()(AVFrame* frame) const;
};
using FramePtr = std::unique_ptr<AVFrame, FrameFreer>;

// A decoded picture, and when the film shows it.
struct Picture {
  FramePtr frame;
  int64_t ticks = 0;
};

bool IsInterlaced(const AVFrame& frame);

// Names the libav that is in use, for provenance.
std::string LibavVersion();

}  // namespace cineloom
