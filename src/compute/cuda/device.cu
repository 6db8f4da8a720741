#include "compute/cuda/device.h"

#include <cstdint>

#include "compute/cuda/launch.cuh"

namespace cineloom::gpu {
namespace {

std::string VersionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int DriverVersion() {
  int version = 0;
  Check(cudaDriverGetVersion(&version), "ask for the driver's version");
  return version;
}

std::string WhyNoDevice(cudaError_t status) {
  if (DriverVersion() == 0) return "no NVIDIA driver is loaded; run this on a GPU node";
  if (status == cudaErrorInsufficientDriver) {
    return "the driver supports CUDA " + VersionText(DriverVersion()) +
           ", and this was built with " + VersionText(CUDART_VERSION) +
           "; use an older toolkit or a newer driver";
  }
  return std::string(cudaGetErrorString(status)) +
         "; check CUDA_VISIBLE_DEVICES, and that the job asked for a GPU";
}

}  // namespace

int CountDevices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess)
    throw Error(ErrorKind::kSystem, "no usable GPU: " + WhyNoDevice(status));
  return count;
}

void UseDevice(int index) {
  Check(cudaSetDevice(index), "choose the device");
  // By default every wait hands freed memory back to the driver, and taking it again is slow.
  cudaMemPool_t pool = nullptr;
  uint64_t kept_bytes = UINT64_MAX;
  Check(cudaDeviceGetDefaultMemPool(&pool, index), "find the memory pool");
  Check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
        "set up the memory pool");
}

std::string DescribeDevice() {
  int index = 0;
  cudaDeviceProp properties{};
  Check(cudaGetDevice(&index), "find the device");
  Check(cudaGetDeviceProperties(&properties, index), "describe the device");
  return std::string(properties.name) + ", sm_" +
         std::to_string(properties.major * 10 + properties.minor) + ", CUDA " +
         VersionText(CUDART_VERSION) + ", driver for CUDA " + VersionText(DriverVersion());
}

void StreamDestroyer::operator()(Stream stream) const { cudaStreamDestroy(stream); }

OwnedStream MakeStream() {
  Stream stream = nullptr;
  Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
  return OwnedStream(stream);
}

void Wait(Stream stream) { Check(cudaStreamSynchronize(stream), "finish the queued work"); }

void MemoryFreer::operator()(void* memory) const { cudaFreeAsync(memory, stream); }

Memory Allocate(size_t bytes, Stream stream) {
  void* memory = nullptr;
  if (bytes > 0) {
    Check(cudaMallocAsync(&memory, bytes, stream),
          ("allocate " + std::to_string(bytes) + " bytes").c_str());
  }
  return {memory, {stream}};
}

void CopyBytes(void* to, const void* from, size_t bytes, Stream stream) {
  if (bytes > 0) Check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy");
}

void FillBytes(void* to, int byte, size_t bytes, Stream stream) {
  if (bytes > 0) Check(cudaMemsetAsync(to, byte, bytes, stream), "fill memory");
}

}  // namespace cineloom::gpu
