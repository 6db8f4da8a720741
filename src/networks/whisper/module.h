#pragma once

#include <functional>
#include <span>
#include <string>

#include "networks/hearing.h"

// All that Cineloom asks of whisper.cpp. It lies in a module that is built twice, with and without
// AVX2, and loaded only to transcribe; so the program starts on any processor, and at once.

namespace cineloom {

// The function that the module exports: `WhisperModel* (const char* path)`. It throws
// std::runtime_error for a file that it cannot load. Rename it when the interface changes.
inline constexpr const char* kWhisperModuleEntry = "CineloomLoadWhisper1";

class WhisperModel {
 public:
  virtual ~WhisperModel() = default;

  // As Transcriber::Hear.
  virtual Hearing Hear(std::span<const float> samples, const std::string& likely_language,
                       Search search, const std::function<void()>& poll) const = 0;
};

}  // namespace cineloom
