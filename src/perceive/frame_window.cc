#include "perceive/frame_window.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <numeric>
#include <span>

#include "compute/cell_kernels.h"

namespace cineloom {
namespace {

constexpr double kLumaCells = Signature::kWidth * Signature::kHeight;
constexpr double kChromaCells = Signature::kChromaWidth * Signature::kChromaHeight;

// Colour has a small say in a mismatch, which decides where the frames are plain or only noisy.
constexpr double kColourEnergy = 4 * kLumaCells;
constexpr double kOtherColour = 20;

// The sum of deviations is least at the median, so walk `level` downhill to it. From the median of
// the frame before, that is seldom far.
int LeastDeviation(std::span<const uint8_t> luma, int& level) {
  int least = SumOfDeviations(luma, static_cast<uint8_t>(level));
  for (const int step : {-1, 1}) {
    for (; level + step >= 0 && level + step <= 255; level += step) {
      const int sum = SumOfDeviations(luma, static_cast<uint8_t>(level + step));
      if (sum >= least) break;
      least = sum;
    }
  }
  return least;
}

// The earth mover's distance between the histograms, per cell.
double HistogramDistance(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  std::array<int, 256> surplus{};
  for (size_t i = 0; i < a.size(); ++i) {
    ++surplus[a[i]];
    --surplus[b[i]];
  }
  int carried = 0;
  int work = 0;
  for (const int count : surplus) {
    carried += count;
    work += std::abs(carried);
  }
  return work / static_cast<double>(a.size());
}

}  // namespace

// A container may claim any rate, and the window must stay small whatever it claims.
FrameWindow::FrameWindow(double frames_per_second)
    : frames_per_second_(frames_per_second >= 1 ? std::min(frames_per_second, 240.0) : 1),
      slots_(std::bit_ceil(2U * reach() + 1)) {}

int FrameWindow::Frames(double seconds, int least) const {
  return std::max(least, static_cast<int>(std::lround(seconds * frames_per_second_)));
}

void FrameWindow::Push(const Signature& signature) {
  const int64_t frame = end_++;
  Slot& slot = slots_[Place(frame)];
  slot.signature = signature;
  slot.texture.reset();
  slot.step_mismatch.reset();
  FrameMeasures& measures = slot.measures;
  measures.brightness = SumOfDeviations(signature.luma, 0) / kLumaCells;
  measures.contrast = LeastDeviation(signature.luma, median_) / kLumaCells;
  measures.region_steps = SumOfSquaredSteps(signature.luma);
  measures.detail =
      std::reduce(measures.region_steps.begin(), measures.region_steps.end()) / (2 * kLumaCells);
  measures.flash = false;
  measures.change = frame == 0 ? 0 : Distance(frame - 1, frame);
}

int64_t FrameWindow::begin() const { return std::max<int64_t>(0, end_ - std::ssize(slots_)); }

double FrameWindow::Distance(int64_t a, int64_t b) const {
  const Signature& x = signature(a);
  const Signature& y = signature(b);
  const int chroma = SumOfDifferences(x.blue, y.blue) + SumOfDifferences(x.red, y.red);
  return SumOfDifferences(x.luma, y.luma) / kLumaCells + chroma / (2 * kChromaCells);
}

double FrameWindow::ToneDistance(int64_t a, int64_t b) const {
  const Signature& x = signature(a);
  const Signature& y = signature(b);
  return HistogramDistance(x.luma, y.luma) + HistogramDistance(x.blue, y.blue) +
         HistogramDistance(x.red, y.red);
}

double FrameWindow::Correlation(int64_t a, int64_t b) const {
  const auto covariance = [this](int64_t i, int64_t j) {
    static constexpr Signature kZero;
    const int dot = DotOfDifferences(signature(i).luma, kZero.luma, signature(j).luma, kZero.luma);
    return dot / kLumaCells - At(i).measures.brightness * At(j).measures.brightness;
  };
  return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b) + 1);
}

FrameWindow::Mixture FrameWindow::Unmix(int64_t a, int64_t frame, int64_t b) const {
  const auto& from = signature(a).luma;
  const auto& mixed = signature(frame).luma;
  const auto& to = signature(b).luma;
  const double whole = DotOfDifferences(to, from, to, from) + 1.0;
  const double share = DotOfDifferences(mixed, from, to, from) / whole;
  return {share, DotOfDifferences(mixed, from, mixed, from) / whole - share * share};
}

double FrameWindow::Mismatch(int64_t a, int64_t b) const {
  const Texture& x = TextureAt(a);
  const Texture& y = TextureAt(b);
  const double colour = std::min(1.0, Distance(a, b) / kOtherColour);
  return (UnmatchedEnergy(x, y) + UnmatchedEnergy(y, x) + colour * kColourEnergy) /
         (x.energy + y.energy + kColourEnergy);
}

double FrameWindow::StepMismatch(int64_t frame) const {
  std::optional<double>& known = At(frame).step_mismatch;
  if (!known) known = Mismatch(frame - 1, frame);
  return *known;
}

size_t FrameWindow::Place(int64_t frame) const {
  assert(Holds(frame));
  return static_cast<size_t>(frame) & (slots_.size() - 1);  // A power of two.
}

const Texture& FrameWindow::TextureAt(int64_t frame) const {
  const Slot& slot = At(frame);
  if (!slot.texture) {
    // Following the contrast makes a dimmed picture rank like the original.
    const auto softness = static_cast<int>(std::lround(slot.measures.contrast / 4));
    slot.texture = MakeTexture(slot.signature.luma, std::clamp(softness, 2, Texture::kMaxSoftness));
  }
  return *slot.texture;
}

}  // namespace cineloom
