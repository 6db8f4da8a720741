#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace cineloom {

struct SoundSpan {
  int64_t start_ms = 0;
  int64_t end_ms = 0;

  int64_t length_ms() const { return end_ms - start_ms; }
  bool operator==(const SoundSpan&) const = default;
};

// Any span of speech fits in one of Whisper's windows.
inline constexpr int64_t kLongestSpeechMs = 24000;

// Turns a stream of speech probabilities into spans, by the thresholds that Silero publishes.
// Speech that goes on for too long is cut where it is least sure.
class SpeechSegmenter {
 public:
  static constexpr int64_t kStepMs = 32;

  explicit SpeechSegmenter(float threshold) : threshold_(threshold) {}

  void Add(float probability);

  // Ascending, without overlap, and within the sound's length.
  std::vector<SoundSpan> Finish(int64_t length_ms);

 private:
  // Takes the first `steps` of the open span.
  void Close(int64_t steps);

  float threshold_;
  int64_t steps_heard_ = 0;
  // The probabilities since speech began; empty in a pause.
  std::deque<float> open_;
  // The last steps of `open_`, since it fell quiet.
  int64_t quiet_steps_ = 0;
  std::vector<SoundSpan> spans_;
};

}  // namespace cineloom
