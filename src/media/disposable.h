#pragma once

#include <cstdint>
#include <optional>
#include <span>

struct AVCodecParameters;

namespace cineloom {

// Tells the packets whose picture no other refers to, so that leaving them out changes no other.
class DisposableTest {
 public:
  // Nothing unless the stream marks them for certain, and has one packet a picture: progressive
  // H.264, and HEVC with one temporal layer.
  static std::optional<DisposableTest> For(const AVCodecParameters& stream);

  // False for a packet that holds anything else that decoding needs, or that makes no sense.
  bool operator()(std::span<const uint8_t> packet) const;

 private:
  DisposableTest(bool hevc, int length_bytes) : hevc_(hevc), length_bytes_(length_bytes) {}

  bool hevc_;
  // Before each NAL unit; 0 where start codes part them.
  int length_bytes_;
};

}  // namespace cineloom
