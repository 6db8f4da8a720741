#include <array>
#include <bit>
#include <functional>
#include <optional>

#include "compute/cuda/gpu_team.h"
#include "compute/cuda/kmeans.h"
#include "compute/cuda/launch.cuh"
#include "compute/cuda/nearest.h"
#include "compute/cuda/sign.h"
#include "compute/cuda/warp.h"
#include "compute/gpu_module.h"

namespace cineloom::gpu {
namespace {

class CudaStream : public GpuStream {
 public:
  void* handle() const override { return stream(); }

  std::shared_ptr<void> Allocate(size_t bytes) override { return gpu::Allocate(bytes, stream()); }

  void Copy(void* to, const void* from, size_t bytes) override {
    CopyBytes(to, from, bytes, stream());
    Wait();
  }

  void Wait() override { gpu::Wait(stream()); }

  void Sign(std::span<const Frame> frames, CellGrid luma, CellGrid chroma,
            std::span<uint8_t> signatures) override {
    const Array<uint8_t> cells(signatures.size(), stream());
    gpu::Sign(frames, luma, chroma, cells.span(), stream());
    Copy(signatures.data(), cells.data(), cells.size());
  }

  void WarpToTensor(const Frame& frame, const Affine& to_picture, const TensorLayout& layout,
                    std::span<float> tensor) override {
    WarpToTensors(std::array{Crop{frame, to_picture}}, layout, tensor, stream());
  }

  void WarpToGrey(const Frame& frame, const Affine& to_picture, int width, float outside,
                  std::span<float> grey) override {
    WarpToGreys(std::array{Crop{frame, to_picture}}, width, static_cast<int>(grey.size() / width),
                outside, grey, stream());
  }

  std::vector<Neighbour> Nearest(std::span<const float> queries, std::span<const float> table,
                                 int dimensions, int count) override {
    const Array<float> own_queries(queries, stream());
    const Array<float> own_table(table, stream());
    const Array<Neighbour> matches(queries.size() / dimensions * count, stream());
    gpu::Nearest(own_queries.span(), own_table.span(), dimensions, count, matches.span(), stream());
    return matches.Read();
  }

  Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                  std::vector<float> centres, int dimensions, const Team& team,
                  int rounds) override {
    const Array<float> own_points(points, stream());
    const Array<float> own_weights(weights, stream());
    const Array<float> own_centres(centres, stream());
    const Array<int> members(weights.size(), stream());
    std::optional<GpuTeam> gpus;
    AllReduce all_reduce;
    if (team.size > 1) all_reduce = std::bind_front(&GpuTeam::AllReduce, &gpus.emplace(team));
    gpu::KMeans(own_points.span(), own_weights.span(), own_centres.span(), dimensions,
                members.span(), stream(), all_reduce, rounds);
    if (gpus) gpus->Leave();
    return {own_centres.Read(), members.Read()};
  }

 private:
  Stream stream() const { return stream_.get(); }

  OwnedStream stream_ = MakeStream();
};

class CudaModule : public GpuModule {
 public:
  int CountDevices() const override { return gpu::CountDevices(); }

  GpuFacts Describe(int index) const override {
    constexpr int kLeastCapability = 8;
    cudaDeviceProp properties{};
    Check(cudaGetDeviceProperties(&properties, index), "describe the device");
    if (properties.major < kLeastCapability) {
      throw Error(ErrorKind::kSystem, std::string("no usable GPU: the ") + properties.name +
                                          " is too old; compute capability 8.0 is needed");
    }
    const auto halves = std::bit_cast<std::array<int64_t, 2>>(properties.uuid);
    return {properties.name, (halves[0] ^ halves[1]) | 1};
  }

  std::unique_ptr<GpuStream> OpenStream(int index) const override {
    UseDevice(index);
    // A thread that waits would otherwise spin, on a core that another could decode on.
    Check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "set up the device");
    return std::make_unique<CudaStream>();
  }
};

}  // namespace
}  // namespace cineloom::gpu

extern "C" const cineloom::GpuModule* CineloomGpuModule1() {
  static const cineloom::gpu::CudaModule module;
  return &module;
}
