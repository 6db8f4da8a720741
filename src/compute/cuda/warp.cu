#include "compute/cuda/warp.h"

#include <algorithm>
#include <array>

#include "compute/arithmetic/warp_pixel.h"
#include "compute/cuda/launch.cuh"

namespace cineloom::gpu {
namespace {

// Plans travel as the kernel's parameters, which saves an allocation and a copy.
constexpr size_t kCropsPerLaunch = 64;
using Plans = std::array<WarpPlan, kCropsPerLaunch>;

// A block has a thread for each column of a tile, and each thread takes several rows.
constexpr int kBlockColumns = 32;
constexpr int kBlockRows = 4;
constexpr int kRowsPerThread = 4;

struct TensorWriter {
  static constexpr int kPlanes = 3;
  __device__ void Write(const WarpPlan& plan, int column, int row, float* pixel) const {
    StorePixel(ColourPixel(plan, column, row, outside), channels, pixel);
  }
  TensorChannels channels;
  float outside;
};

struct GreyWriter {
  static constexpr int kPlanes = 1;
  __device__ void Write(const WarpPlan& plan, int column, int row, float* pixel) const {
    *pixel = GreyPixel(plan, column, row, outside);
  }
  float outside;
};

template <typename Writer>
__global__ void WarpKernel(const __grid_constant__ Plans plans, const Writer writer, int width,
                           int height, float* __restrict__ output) {
  const int column = blockIdx.x * kBlockColumns + threadIdx.x;
  if (column >= width) return;
  const WarpPlan plan = plans[blockIdx.z];
  output += size_t{blockIdx.z} * Writer::kPlanes * width * height + column;
  const int first = (blockIdx.y * kBlockRows + threadIdx.y) * kRowsPerThread;
  for (int row = first; row < min(first + kRowsPerThread, height); ++row)
    writer.Write(plan, column, row, output + static_cast<size_t>(row) * width);
}

template <typename Writer>
void Warp(std::span<const Crop> crops, const Writer& writer, int width, int height,
          std::span<float> output, Stream stream) {
  const size_t size = size_t{Writer::kPlanes} * width * height;
  Require(width >= 0 && height >= 0 && output.size() == crops.size() * size,
          "a warp's output must have exactly the room for its crops");
  if (output.empty()) return;
  Plans plans;
  for (size_t first = 0; first < crops.size(); first += kCropsPerLaunch) {
    const size_t count = std::min(kCropsPerLaunch, crops.size() - first);
    for (size_t i = 0; i < count; ++i)
      plans[i] = WarpPlan(crops[first + i].frame, crops[first + i].to_picture);
    const dim3 grid(DivideUp(width, kBlockColumns), DivideUp(height, kBlockRows * kRowsPerThread),
                    static_cast<unsigned>(count));
    WarpKernel<<<grid, dim3(kBlockColumns, kBlockRows), 0, stream>>>(plans, writer, width, height,
                                                                     output.data() + first * size);
    CheckLaunch("warp pictures");
  }
}

}  // namespace

void WarpToTensors(std::span<const Crop> crops, const TensorLayout& layout,
                   std::span<float> tensors, Stream stream) {
  Warp(crops, TensorWriter{ChannelsOf(layout), layout.outside}, layout.width, layout.height,
       tensors, stream);
}

void WarpToGreys(std::span<const Crop> crops, int width, int height, float outside,
                 std::span<float> greys, Stream stream) {
  Warp(crops, GreyWriter{outside}, width, height, greys, stream);
}

}  // namespace cineloom::gpu
