#pragma once

#include <cstdint>
#include <string>

namespace cineloom {

// What a server said to one attempt at a question, good or bad.
struct Reply {
  // The last three are setbacks, which only raw questions have: see Answer::Kind.
  enum class Ending { kWhole, kCutOff, kBlocked, kTooLong, kFailed, kUnheard, kUnseen };

  bool IsSetback() const { return ending >= Ending::kFailed; }

  Ending ending = Ending::kWhole;
  // The model's words; or, unless it is whole or cut off, the reason why there are none.
  std::string text;
  int64_t input_tokens = 0;
  // With thinking.
  int64_t output_tokens = 0;
  // The cache found it on disk when it was opened.
  bool from_earlier_run = false;
};

}  // namespace cineloom
