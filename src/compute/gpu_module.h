#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/team.h"
#include "compute/arithmetic/cells.h"
#include "compute/arithmetic/frame.h"
#include "compute/arithmetic/neighbour.h"
#include "compute/kmeans.h"
#include "compute/warp.h"

// All that Cineloom asks of CUDA and NCCL. It lies in a module, so that a node without a GPU loads
// neither. Each kernel gives the bits of the CPU's function of the same name.

namespace cineloom {

// The function that the module exports; it returns a const GpuModule*. Rename it when this file
// changes.
inline constexpr const char* kGpuModuleEntry = "CineloomGpuModule1";

// Less work at once may still fit.
class GpuFull : public Error {
 public:
  explicit GpuFull(const std::string& message)
      : Error(ErrorKind::kSystem, message + "; try fewer threads, or fewer ranks to a GPU") {}
};

// One thread's queue of work on a GPU. What is written to the host's memory is there on return.
class GpuStream {
 public:
  virtual ~GpuStream() = default;

  // The cudaStream_t.
  virtual void* handle() const = 0;

  // It must not outlive this. It may be dropped while queued work still uses it.
  virtual std::shared_ptr<void> Allocate(size_t bytes) = 0;
  // Either side may be the host's or the GPU's. It waits.
  virtual void Copy(void* to, const void* from, size_t bytes) = 0;
  virtual void Wait() = 0;

  // From pixels on the GPU to the host: for each frame, its cells of luma, blue and red.
  virtual void Sign(std::span<const Frame> frames, CellGrid luma, CellGrid chroma,
                    std::span<uint8_t> signatures) = 0;

  // Pixels and output are on the GPU.
  virtual void WarpToTensor(const Frame& frame, const Affine& to_picture,
                            const TensorLayout& layout, std::span<float> tensor) = 0;
  virtual void WarpToGrey(const Frame& frame, const Affine& to_picture, int width, float outside,
                          std::span<float> grey) = 0;

  // These two take the host's memory.
  virtual std::vector<Neighbour> Nearest(std::span<const float> queries,
                                         std::span<const float> table, int dimensions,
                                         int count) = 0;
  // The sums go through NCCL, so every member needs a GPU of its own.
  virtual Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                          std::vector<float> centres, int dimensions, const Team& team,
                          int rounds) = 0;
};

struct GpuFacts {
  std::string name;
  // From its UUID, so the same for every process that sees it. Never 0.
  int64_t identity = 0;
};

class GpuModule {
 public:
  virtual ~GpuModule() = default;

  // At least one: without a usable GPU it throws, and says why.
  virtual int CountDevices() const = 0;
  // Throws if the kernels cannot run on it.
  virtual GpuFacts Describe(int index) const = 0;
  // Makes it the calling thread's GPU too.
  virtual std::unique_ptr<GpuStream> OpenStream(int index) const = 0;
};

}  // namespace cineloom
