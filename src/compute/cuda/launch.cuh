#pragma once

#include <cuda_runtime.h>

#include <string>

#include "base/error.h"
#include "compute/gpu_module.h"

namespace cineloom::gpu {

inline constexpr int kWarpSize = 32;

// `action` completes "cannot".
inline void Check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed too.
  const std::string text = std::string("GPU: cannot ") + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw GpuFull(text);
  throw Error(ErrorKind::kSystem, text);
}

inline void CheckLaunch(const char* action) { Check(cudaGetLastError(), action); }

// For what a caller passes. A kernel that overran its output would harm other work silently.
inline void Require(bool condition, const char* rule) {
  if (!condition) throw Error(ErrorKind::kUsage, std::string("GPU: ") + rule);
}

constexpr unsigned DivideUp(size_t count, size_t each) {
  return static_cast<unsigned>((count + each - 1) / each);
}

}  // namespace cineloom::gpu
