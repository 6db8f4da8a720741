#include "networks/voice_detector.h"

#include <algorithm>
#include <utility>

#include "networks/spectrum.h"

namespace cineloom {
namespace {

// Each step comes with the end of the one before. Without it the graph runs, and finds no speech.
constexpr int kContextSamples = 64;
constexpr int kStateWidth = 128;

// Long music dulls the state, and the next line is missed. So it starts afresh after every 4 s
// without speech.
constexpr float kQuiet = 0.35F;
constexpr int kStepsToForget = 4 * kSoundRate / VoiceDetector::kStepSamples;

}  // namespace

VoiceDetector::VoiceDetector(const Model& model)
    : session_(model,
               {{"input", {1, kContextSamples + kStepSamples}},
                {"state", {2, 1, kStateWidth}},
                {"sr", {}}},
               {{"output", {1, 1}}, {"stateN", {2, 1, kStateWidth}}}, Processor::kCpu),
      input_({1, kContextSamples + kStepSamples}),
      state_({2, 1, kStateWidth}) {
  rate_.values = {kSoundRate};
}

float VoiceDetector::Hear(std::span<const float, kStepSamples> step) {
  std::ranges::copy(std::span(input_.values).last(kContextSamples), input_.values.begin());
  std::ranges::copy(step, input_.values.begin() + kContextSamples);
  std::vector<Tensor> outputs = session_.Run({&input_, &state_, &rate_});
  state_ = std::move(outputs[1]);
  const float probability = outputs[0].values[0];
  quiet_steps_ = probability < kQuiet ? quiet_steps_ + 1 : 0;
  if (quiet_steps_ % kStepsToForget == kStepsToForget - 1) std::ranges::fill(state_.values, 0.0F);
  return probability;
}

}  // namespace cineloom
