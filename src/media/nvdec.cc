#include "media/nvdec.h"

// libav's header needs only these two of CUDA's names, and takes this macro to mean that it has
// them.
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/imgutils.h>
}

#include "compute/arithmetic/frame.h"
#include "compute/gpu.h"
#include "media/libav.h"

namespace cineloom {
namespace {

constexpr std::string_view kDownloadFailure = "cannot copy a picture from the GPU";

bool HasNvdec(const AVCodec& codec) {
  for (int i = 0;; ++i) {
    const AVCodecHWConfig* config = avcodec_get_hw_config(&codec, i);
    if (config == nullptr || config->device_type == AV_HWDEVICE_TYPE_CUDA) return config != nullptr;
  }
}

}  // namespace

void OfferNvdec(AVCodecContext& decoder) {
  const GpuStream* gpu = StreamOfThread();
  if (gpu == nullptr || !HasNvdec(*decoder.codec)) return;
  // In the kernels' context and on their stream, frames need no waiting for.
  if (av_hwdevice_ctx_create(&decoder.hw_device_ctx, AV_HWDEVICE_TYPE_CUDA,
                             std::to_string(GpuInUse()->index).c_str(), nullptr,
                             AV_CUDA_USE_CURRENT_CONTEXT) < 0) {
    return;
  }
  auto* device = reinterpret_cast<AVHWDeviceContext*>(decoder.hw_device_ctx->data);
  static_cast<AVCUDADeviceContext*>(device->hwctx)->stream = static_cast<CUstream>(gpu->handle());
}

bool IsOnGpu(const AVFrame& frame) { return frame.format == AV_PIX_FMT_CUDA; }

std::optional<YuvPlanes> ViewOnGpu(const AVFrame& frame) {
  if (!IsOnGpu(frame) ||
      reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format !=
          AV_PIX_FMT_NV12) {
    return std::nullopt;
  }
  YuvPlanes planes = Nv12Frame({frame.data[0], frame.linesize[0], frame.width, frame.height},
                               frame.data[1], frame.color_range == AVCOL_RANGE_JPEG, false)
                         .planes;
  planes.blue.stride = planes.red.stride = frame.linesize[1];
  planes.on_gpu = true;
  return planes;
}

FramePtr Deinterleave(const AVFrame& frame) {
  FramePtr planar = NewFrame();
  planar->format = AV_PIX_FMT_YUV420P;
  planar->width = frame.width;
  planar->height = frame.height;
  CheckAv(av_frame_get_buffer(planar.get(), 0), kDownloadFailure);
  CheckAv(av_frame_copy_props(planar.get(), &frame), kDownloadFailure);
  av_image_copy_plane(planar->data[0], planar->linesize[0], frame.data[0], frame.linesize[0],
                      frame.width, frame.height);
  const ptrdiff_t width = (frame.width + 1) / 2;
  for (ptrdiff_t y = 0; y < (frame.height + 1) / 2; ++y) {
    const uint8_t* pairs = frame.data[1] + y * frame.linesize[1];
    uint8_t* blue = planar->data[1] + y * planar->linesize[1];
    uint8_t* red = planar->data[2] + y * planar->linesize[2];
    for (ptrdiff_t x = 0; x < width; ++x) {
      blue[x] = pairs[2 * x];
      red[x] = pairs[2 * x + 1];
    }
  }
  return planar;
}

FramePtr Download(const AVFrame& frame) {
  FramePtr copy = NewFrame();
  CheckAv(av_hwframe_transfer_data(copy.get(), &frame, 0), kDownloadFailure);
  CheckAv(av_frame_copy_props(copy.get(), &frame), kDownloadFailure);
  return copy->format == AV_PIX_FMT_NV12 ? Deinterleave(*copy) : std::move(copy);
}

}  // namespace cineloom
