#pragma once

#include <memory>
#include <span>

#include "compute/gpu_module.h"

// The GPU that this process uses, if any.

namespace cineloom {

// Whether the program has its CUDA module.
bool IsCudaBuild();

// Throws Error, and says why, if it cannot be loaded.
const GpuModule& LoadGpuModule();

struct ChosenGpu {
  const GpuModule* module = nullptr;
  int index = 0;
  GpuFacts facts;
};

// Call it before other threads start. Throws Error, and changes nothing, if that GPU is unusable.
void UseGpu(const GpuModule& module, int index);
void UseNoGpu();

// Null when all runs on the CPU.
const ChosenGpu* GpuInUse();

// The calling thread's stream, opened when first asked for; null when all runs on the CPU.
GpuStream* StreamOfThread();

// Floats on the GPU, for the calling thread alone.
class GpuFloats {
 public:
  // Throws GpuFull.
  explicit GpuFloats(size_t count);

  std::span<float> span() const { return {static_cast<float*>(memory_.get()), count_}; }

 private:
  std::shared_ptr<void> memory_;
  size_t count_;
};

}  // namespace cineloom
