#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace cineloom {

inline constexpr int kBootstrapResamples = 2000;

// As printf's %.*f gives it, so exact ties go to even.
double Rounded(double value, int places);

// One item's part of a ratio of sums. For a mean, `whole` is 1.
struct Portion {
  double part = 0;
  double whole = 1;
};

// 0 if the wholes add up to nothing.
double RatioOf(std::span<const Portion> items);

struct Measured {
  double value = 0;
  // The 95% percentile interval of a bootstrap over the items.
  double low = 0;
  double high = 0;
};

// The ratio of sums, times `scale`; nothing for no items. A seed gives the same interval on every
// machine.
std::optional<Measured> MeasureRatio(std::span<const Portion> items, double scale, uint64_t seed);

// The sample's standard deviation; nothing for fewer than two values.
std::optional<double> SpreadOf(std::span<const double> values);

}  // namespace cineloom
