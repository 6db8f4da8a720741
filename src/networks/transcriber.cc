#include "networks/transcriber.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "base/cpu_time.h"
#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/progress.h"
#include "networks/whisper/module.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path ModulePath(bool vectorised) {
  return InstalledFile(vectorised ? "lib/libcineloom_whisper_avx2.so"
                                  : "lib/libcineloom_whisper.so");
}

const WhisperModel* Load(const Model& model, bool vectorised) {
  void* library = dlopen(ModulePath(vectorised).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, kWhisperModuleEntry);
  if (entry == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread.
    const std::string cause = dlerror();
    throw Error(
        ErrorKind::kSystem,
        fmt::format("cannot load the Whisper module: {}; build or install Cineloom again", cause));
  }
  try {
    const CpuCharge charge(&CpuTime::networks);
    return reinterpret_cast<WhisperModel* (*)(const char*)>(entry)(model.path().c_str());
  } catch (const std::exception& error) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot use {} as the model {}: {}", Printable(model.path()),
                            model.name(), error.what()));
  }
}

}  // namespace

std::string WhyWhisperIsSlow() {
  // What tools/lib/whisper.sh turns on.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("f16c") || !__builtin_cpu_supports("fma")) {
    return "this processor lacks AVX2";
  }
  if (!fs::exists(ModulePath(true)))
    return "whisper.cpp was not built for AVX2; build Cineloom where PyPI can be reached";
  return "";
}

Transcriber::Transcriber(const Model& model, Build build) : name_(model.name()) {
  static std::mutex mutex;
  // Never freed: the module's own statics may be gone by then.
  static auto& models = *new std::map<std::pair<std::string, Build>, const WhisperModel*>;
  const std::scoped_lock lock(mutex);
  const WhisperModel*& loaded = models[{model.path(), build}];
  if (loaded == nullptr) {
    const std::string obstacle = build == Build::kFastest ? WhyWhisperIsSlow() : "";
    loaded = Load(model, build == Build::kFastest && obstacle.empty());
    if (!obstacle.empty()) Log("warning: speech to text is several times slower, as " + obstacle);
  }
  whisper_ = loaded;
}

Hearing Transcriber::Hear(std::span<const float> samples, const std::string& likely_language,
                          Search search, const std::function<void()>& poll) const {
  try {
    const CpuCharge charge(&CpuTime::networks);
    return whisper_->Hear(samples, likely_language, search, poll);
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error(ErrorKind::kSystem, fmt::format("the model {} failed: {}", name_, error.what()));
  }
}

}  // namespace cineloom
