#pragma once

#include <functional>
#include <span>
#include <string>

#include "networks/hearing.h"

namespace cineloom {

class Model;
class WhisperModel;

// Whisper. It runs on the calling thread alone, and any number of threads may run it at once.
class Transcriber {
 public:
  enum class Build { kFastest, kPlain };

  // A process loads each file once, and keeps it. Throws Error(kUsage) if it is no Whisper model.
  // Logs a warning, once, if the fastest build is the plain one.
  explicit Transcriber(const Model& model, Build build = Build::kFastest);

  // `samples` are under 30 s of 16 kHz mono, from -1 to 1. `likely_language` may be empty; it holds
  // unless the sound is clearly in another. `poll` is called between tokens, and may throw.
  Hearing Hear(std::span<const float> samples, const std::string& likely_language, Search search,
               const std::function<void()>& poll) const;

 private:
  std::string name_;
  const WhisperModel* whisper_ = nullptr;
};

// Why this process cannot run Whisper with AVX2; empty if it can.
std::string WhyWhisperIsSlow();

}  // namespace cineloom
