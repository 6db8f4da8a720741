#pragma once

// The headers of this folder define what each kernel computes, to the bit. Vector code and CUDA
// kernels call them, or are tested against them. They need only the standard library, and must be
// compiled without fused multiply-adds.

#ifdef __CUDACC__
#define CINELOOM_HOST_DEVICE __host__ __device__
#else
#define CINELOOM_HOST_DEVICE
#endif
