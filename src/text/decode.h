#pragma once

#include <string>
#include <string_view>

namespace cineloom {

enum class Certainty {
  kSure,
  kLikely,  // Too little text to be sure, but it has the shape of this encoding.
  kUnsure,
};

struct DecodedText {
  // Valid UTF-8, which may still hold NUL and any line ends.
  std::string text;
  std::string encoding;
  Certainty certainty = Certainty::kSure;
};

// Finds the encoding of `bytes` and converts them. `language` (ISO 639-1), where known, settles
// which legacy encoding it is.
DecodedText DecodeText(std::string_view bytes, std::string_view language = {});

}  // namespace cineloom
