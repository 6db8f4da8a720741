#include "perceive/speech_segmenter.h"

#include <algorithm>
#include <utility>

namespace cineloom {
namespace {

constexpr float kHysteresis = 0.15F;
constexpr int64_t kShortestSpeechMs = 250;
constexpr int64_t kShortestPauseMs = 100;
constexpr int64_t kPaddingMs = 30;

}  // namespace

void SpeechSegmenter::Add(float probability) {
  ++steps_heard_;
  const bool speech = probability >= threshold_;
  if (open_.empty() && !speech) return;
  open_.push_back(probability);

  const bool quiet = probability < threshold_ - kHysteresis;
  quiet_steps_ = !speech && (quiet || quiet_steps_ > 0) ? quiet_steps_ + 1 : 0;
  if (quiet && (quiet_steps_ - 1) * kStepMs >= kShortestPauseMs) {
    Close(std::ssize(open_) - quiet_steps_);
    open_.clear();
  } else if ((std::ssize(open_) + 1) * kStepMs + 2 * kPaddingMs > kLongestSpeechMs) {
    // Not at the very end, or what follows could be too short to keep.
    const auto cut = std::min_element(open_.begin() + std::ssize(open_) / 2,
                                      open_.end() - kShortestSpeechMs / kStepMs - 1);
    Close(cut - open_.begin());
    open_.erase(open_.begin(), cut);
    quiet_steps_ = std::min(quiet_steps_, std::ssize(open_));
  }
}

void SpeechSegmenter::Close(int64_t steps) {
  if (steps * kStepMs < kShortestSpeechMs) return;
  const int64_t first = steps_heard_ - std::ssize(open_);
  const int64_t earliest = spans_.empty() ? 0 : spans_.back().end_ms;
  spans_.push_back(
      {std::max(first * kStepMs - kPaddingMs, earliest), (first + steps) * kStepMs + kPaddingMs});
}

std::vector<SoundSpan> SpeechSegmenter::Finish(int64_t length_ms) {
  if (!open_.empty()) Close(std::ssize(open_) - quiet_steps_);
  if (!spans_.empty()) spans_.back().end_ms = std::min(spans_.back().end_ms, length_ms);
  return std::move(spans_);
}

}  // namespace cineloom
