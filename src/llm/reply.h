#pragma once

#include <cstdint>
#include <string>

namespace cineloom {

// What a server said to one attempt at a question, good or bad.
struct Reply {
  enum class Ending { kWhole, kCutOff, kBlocked, kTooLong };

  Ending ending = Ending::kWhole;
  // The model's words; or, if blocked or too long, the server's reason.
  std::string text;
  int64_t input_tokens = 0;
  // With thinking.
  int64_t output_tokens = 0;
  // The cache found it on disk when it was opened.
  bool from_earlier_run = false;
};

}  // namespace cineloom
