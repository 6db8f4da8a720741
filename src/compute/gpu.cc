#include "compute/gpu.h"

#include <dlfcn.h>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "base/environment.h"
#include "base/installation.h"

namespace cineloom {
namespace {

thread_local std::unique_ptr<GpuStream> stream_of_thread;

std::optional<ChosenGpu>& Chosen() {
  static std::optional<ChosenGpu> chosen;
  return chosen;
}

std::filesystem::path GpuModulePath() {
  const std::string given = EnvironmentVariable("CINELOOM_CUDA_MODULE");
  return given.empty() ? InstalledFile("lib/libcineloom_cuda.so") : std::filesystem::path(given);
}

}  // namespace

bool IsCudaBuild() {
  std::error_code ignored;
  return std::filesystem::exists(GpuModulePath(), ignored);
}

const GpuModule& LoadGpuModule() {
  if (!IsCudaBuild())
    throw Error(ErrorKind::kUsage, "this is a CPU build; tools/setup --cuda makes one for GPUs");
  void* library = dlopen(GpuModulePath().c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, kGpuModuleEntry);
  if (entry == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread.
    throw Error(ErrorKind::kSystem, std::string("cannot load the CUDA module: ") + dlerror());
  }
  return *reinterpret_cast<const GpuModule* (*)()>(entry)();
}

void UseGpu(const GpuModule& module, int index) {
  GpuFacts facts = module.Describe(index);
  stream_of_thread = module.OpenStream(index);
  Chosen() = {&module, index, std::move(facts)};
}

void UseNoGpu() {
  stream_of_thread.reset();
  Chosen().reset();
}

const ChosenGpu* GpuInUse() {
  const std::optional<ChosenGpu>& chosen = Chosen();
  return chosen ? &*chosen : nullptr;
}

GpuStream* StreamOfThread() {
  const ChosenGpu* gpu = GpuInUse();
  if (gpu != nullptr && !stream_of_thread) stream_of_thread = gpu->module->OpenStream(gpu->index);
  return stream_of_thread.get();
}

GpuFloats::GpuFloats(size_t count)
    : memory_(StreamOfThread()->Allocate(count * sizeof(float))), count_(count) {}

}  // namespace cineloom
