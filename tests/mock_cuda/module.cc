// For CINELOOM_CUDA_MODULE: as many mock GPUs as MOCK_GPUS says.

#include <cstdlib>

#include "../support/mock_gpu.h"
#include "compute/arithmetic/dot.h"
#include "compute/vectors.h"

// So that Nearest and KMeans link without Highway.
float cineloom::Dot(std::span<const float> a, std::span<const float> b) {
  return PlainDot(a.data(), b.data(), a.size());
}

extern "C" const cineloom::GpuModule* CineloomGpuModule1() {
  static cineloom::MockGpus gpus;
  if (const char* count = secure_getenv("MOCK_GPUS")) gpus.count = std::stoi(count);
  return &gpus;
}
