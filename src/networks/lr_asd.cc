#include "networks/lr_asd.h"

#include <algorithm>

#include "networks/mfcc.h"

namespace cineloom {
namespace {

constexpr int kCoefficients = 13;
constexpr int kSoundRowsPerCrop = 4;

}  // namespace

LrAsd::LrAsd(const Model& model)
    : session_(model,
               {{"audio", {1, kAnyLength, kCoefficients}},
                {"video", {1, kAnyLength, kCropSide, kCropSide}}},
               {{"logits", {kAnyLength, 2}}}) {}

std::vector<float> LrAsd::Score(std::span<const float> crops, std::span<const float> sound) const {
  const int64_t count = std::ssize(crops) / (kCropSide * kCropSide);
  Tensor video({1, count, kCropSide, kCropSide});
  std::ranges::copy(crops, video.values.begin());
  // The last windows do not fit in the sound, and repeat the one before.
  Tensor audio({1, count * kSoundRowsPerCrop, kCoefficients});
  const std::vector<float> rows = Mfcc(sound);
  for (size_t i = 0; i < audio.values.size(); ++i)
    audio.values[i] = i < rows.size() ? rows[i] : audio.values[i - kCoefficients];

  const Tensor logits = std::move(session_.Run({&audio, &video})[0]);
  std::vector<float> scores(count);
  for (int64_t i = 0; i < count; ++i) scores[i] = logits.Item(i)[1];
  return scores;
}

}  // namespace cineloom
