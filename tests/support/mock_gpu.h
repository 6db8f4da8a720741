#pragma once

#include <atomic>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "compute/arithmetic/warp_pixel.h"
#include "compute/gpu_module.h"

// A GPU made of the host's memory and the kernels' own arithmetic. It shows that the program drives
// one rightly, and nothing of CUDA.

namespace cineloom {

// Its addresses have a bit that no real one has, so the host crashes if it reads through them.
inline constexpr uintptr_t kOnMockGpu = uintptr_t{1} << 62;

template <typename T>
T* ToMockGpu(T* address) {
  return std::bit_cast<T*>(std::bit_cast<uintptr_t>(address) | kOnMockGpu);
}

template <typename T>
T* FromAnywhere(T* address) {
  return std::bit_cast<T*>(std::bit_cast<uintptr_t>(address) & ~kOnMockGpu);
}

template <typename T>
T* FromMockGpu(T* address) {
  if (FromAnywhere(address) == address) throw std::logic_error("a kernel got the host's memory");
  return FromAnywhere(address);
}

class MockGpus : public GpuModule {
 public:
  int CountDevices() const override {
    if (count == 0) throw Error(ErrorKind::kSystem, "no usable GPU: the mock has none");
    return count;
  }

  GpuFacts Describe(int index) const override {
    return {"Mock GPU " + std::to_string(index), index + 1};
  }

  std::unique_ptr<GpuStream> OpenStream(int /*index*/) const override {
    return std::make_unique<MockStream>(*this);
  }

  int count = 1;
  size_t largest_allocation = SIZE_MAX;
  mutable std::atomic<int> nearest_calls = 0;
  mutable std::atomic<int> kmeans_calls = 0;

 private:
  class MockStream : public GpuStream {
   public:
    explicit MockStream(const MockGpus& gpus) : gpus_(gpus) {}

    void* handle() const override { return nullptr; }

    std::shared_ptr<void> Allocate(size_t bytes) override {
      if (bytes > gpus_.largest_allocation) throw GpuFull("the mock is full");
      const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
      return {memory, ToMockGpu(memory->data())};
    }

    void Copy(void* to, const void* from, size_t bytes) override {
      std::memcpy(FromAnywhere(to), FromAnywhere(from), bytes);
    }

    void Wait() override {}

    void Sign(std::span<const Frame> /*frames*/, CellGrid /*luma*/, CellGrid /*chroma*/,
              std::span<uint8_t> /*signatures*/) override {
      throw std::logic_error("only NVDEC's frames are signed on a GPU");
    }

    void WarpToTensor(const Frame& frame, const Affine& to_picture, const TensorLayout& layout,
                      std::span<float> tensor) override {
      PlainWarpToTensor(PlanFor(frame, to_picture), layout, FromMockGpu(tensor.data()));
    }

    void WarpToGrey(const Frame& frame, const Affine& to_picture, int width, float outside,
                    std::span<float> grey) override {
      PlainWarpToGrey(PlanFor(frame, to_picture), width, static_cast<int>(grey.size()) / width,
                      outside, FromMockGpu(grey.data()));
    }

    std::vector<Neighbour> Nearest(std::span<const float> queries, std::span<const float> table,
                                   int dimensions, int matches) override {
      ++gpus_.nearest_calls;
      return cineloom::Nearest(queries, table, dimensions, matches);
    }

    Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                    std::vector<float> centres, int dimensions, const Team& team,
                    int rounds) override {
      ++gpus_.kmeans_calls;
      return cineloom::KMeans(points, weights, std::move(centres), dimensions, team, rounds);
    }

   private:
    static WarpPlan PlanFor(Frame frame, const Affine& to_picture) {
      for (Plane* plane : {&frame.planes.luma, &frame.planes.blue, &frame.planes.red})
        plane->pixels = FromMockGpu(plane->pixels);
      return {frame, to_picture};
    }

    const MockGpus& gpus_;
  };
};

}  // namespace cineloom
