#include <gmock/gmock.h>

#include <cmath>
#include <span>
#include <vector>

#include "networks/fbank.h"
#include "networks/mfcc.h"

namespace cineloom {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Pointwise;

// Noise with an offset, made of integers so that any language gives the same.
std::vector<float> Noise() {
  std::vector<float> samples(1000);
  for (int i = 0; i < 1000; ++i)
    samples[i] = static_cast<float>((i * i * 7 + i * 13) % 2001 - 700) / 32768;
  return samples;
}

std::vector<float> Row(const std::vector<float>& rows, int index, int width) {
  return {rows.begin() + index * width, rows.begin() + (index + 1) * width};
}

// The expected values are python_speech_features'. Row 4 runs past the end of the sound.
TEST(MfccTest, AgreesWithTheFeaturesThatLrAsdWasTrainedOn) {
  const std::vector<float> cepstra = Mfcc(Noise());
  ASSERT_EQ(cepstra.size(), 7 * kMfccCoefficients);
  EXPECT_THAT(Row(cepstra, 0, kMfccCoefficients),
              Pointwise(FloatNear(0.002F), {18.758, -35.671, -4.873, -7.137, -8.185, -9.031, -2.218,
                                            3.998, -6.919, -6.614, 3.590, 8.969, 6.084}));
  EXPECT_THAT(Row(cepstra, 4, kMfccCoefficients),
              Pointwise(FloatNear(0.002F), {18.589, -32.861, -5.597, -9.409, -4.925, -5.453, -0.122,
                                            2.897, 2.600, 2.909, 1.326, -5.585, 3.029}));
}

// The expected values are kaldi-native-fbank's.
TEST(FbankTest, AgreesWithKaldi) {
  const std::vector<float> rows = Fbank(Noise());
  ASSERT_EQ(rows.size(), 4 * kFbankBands);
  std::vector<float> some;
  for (const int band : {0, 1, 10, 20, 30, 40, 50, 60, 70, 79})
    some.push_back(rows[3 * kFbankBands + band]);
  EXPECT_THAT(some, Pointwise(FloatNear(0.002F), {12.137, 12.653, 13.595, 16.318, 15.178, 18.328,
                                                  18.433, 20.390, 21.041, 21.652}));
}

TEST(SoundFeaturesTest, SilenceGivesFiniteValues) {
  const std::vector<float> silence(640);
  const auto finite = testing::Truly([](float value) { return std::isfinite(value); });
  EXPECT_THAT(Mfcc(silence), testing::AllOf(testing::SizeIs(4 * kMfccCoefficients), Each(finite)));
  EXPECT_THAT(Fbank(silence), testing::AllOf(testing::SizeIs(2 * kFbankBands), Each(finite)));
  EXPECT_TRUE(Fbank(std::span(silence).first(399)).empty());
}

}  // namespace
}  // namespace cineloom
