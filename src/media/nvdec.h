#pragma once

#include <optional>

#include "compute/plane.h"
#include "media/picture.h"

struct AVCodecContext;

// Decoding on the GPU, through libav.

namespace cineloom {

// Has a decoder that is not open yet use the calling thread's GPU and stream, if it can. Where
// NVDEC then refuses the stream, libav decodes on the CPU, so only a frame tells where it lies.
void OfferNvdec(AVCodecContext& decoder);

bool IsOnGpu(const AVFrame& frame);

// Nothing unless the frame is on the GPU, in 8-bit 4:2:0.
std::optional<YuvPlanes> ViewOnGpu(const AVFrame& frame);

// The frame in the host's memory. One of 8-bit 4:2:0 is as the CPU would have decoded it.
FramePtr Download(const AVFrame& frame);

// NV12 as three planes.
FramePtr Deinterleave(const AVFrame& frame);

}  // namespace cineloom
