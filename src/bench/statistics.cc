#include "bench/statistics.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace cineloom {

double Rounded(double value, int places) {
  const std::string text = fmt::format("{:.{}f}", value, places);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value == 0 ? 0 : value;  // Never -0.
}

double RatioOf(std::span<const Portion> items) {
  Portion sum{0, 0};
  for (const Portion& item : items) sum = {sum.part + item.part, sum.whole + item.whole};
  return sum.whole > 0 ? sum.part / sum.whole : 0;
}

std::optional<Measured> MeasureRatio(std::span<const Portion> items, double scale, uint64_t seed) {
  if (items.empty()) return std::nullopt;
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  std::vector<Portion> drawn(items.size());
  std::vector<double> resampled(kBootstrapResamples);
  for (double& value : resampled) {
    for (Portion& item : drawn) item = items[engine() % items.size()];
    value = RatioOf(drawn) * scale;
  }
  std::ranges::sort(resampled);
  constexpr int kInEachTail = kBootstrapResamples / 40;
  return Measured{RatioOf(items) * scale, resampled[kInEachTail],
                  resampled[kBootstrapResamples - 1 - kInEachTail]};
}

std::optional<double> SpreadOf(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

}  // namespace cineloom
