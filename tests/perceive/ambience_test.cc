#include "perceive/ambience.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "networks/spectrum.h"
#include "schema/observed.pb.h"

namespace cineloom {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Gt;

constexpr int kSamples = kAmbienceMs * kSoundRate / 1000;

void AddTone(double hertz, double amplitude, std::span<float> samples) {
  for (double step = 0; float& sample : samples)
    sample += static_cast<float>(amplitude *
                                 std::sin(2 * std::numbers::pi * hertz * step++ / kSoundRate));
}

std::vector<float> LevelsOf(const std::vector<float>& samples) {
  Ambience row;
  MeasureAmbience(samples, row);
  return {row.levels().begin(), row.levels().end()};
}

TEST(AmbienceTest, HearsTheHumAndNotTheShoutsOverIt) {
  std::vector<float> samples(kSamples);
  EXPECT_EQ(LevelsOf(samples), std::vector(kAmbienceBands, kSilenceDecibels));

  AddTone(180, 0.01, samples);
  AddTone(3000, 0.9, std::span(samples).first(kSamples * 2 / 3));
  const std::vector<float> levels = LevelsOf(samples);
  EXPECT_THAT(levels[0], FloatNear(40, 2));
  EXPECT_THAT(std::vector(levels.begin() + 2, levels.end()), Each(Gt(70)));
}

}  // namespace
}  // namespace cineloom
