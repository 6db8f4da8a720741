#include "perceive/dissolves.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace cineloom {
namespace {

// A span is compared with half its length on each side, which the window must hold as well.
constexpr double kLongestRadiusSeconds = 1.9;
static_assert(2 * kLongestRadiusSeconds < FrameWindow::kReachSeconds);

constexpr double kLeastDissolveDistance = 6;
// A mismatch counts up to this, so a span that fails with it needs no motion search.
constexpr double kHighestMismatch = 0.95;

// Mixing unrelated pictures in shares s and 1 - s scales their detail by the squares of the
// shares, however they move, and does so in every region at once, unlike something that passes the
// lens. This is how far `frame` strays from that, from 0 to 1.
double DetailMisfit(const FrameWindow& window, int64_t first, int64_t frame, int64_t last) {
  const double share = static_cast<double>(frame - first) / static_cast<double>(last - first);
  const RegionSums& found = window[frame].region_steps;
  double error = 0;
  double total = 1;
  for (size_t region = 0; region < found.size(); ++region) {
    const double expected = (1 - share) * (1 - share) * window[first].region_steps[region] +
                            share * share * window[last].region_steps[region];
    error += std::abs(found[region] - expected);
    total += found[region] + expected;
  }
  return error / total;
}

double Square(double x) { return x * x; }

double LargestChange(const FrameWindow& window, int64_t first, int64_t last) {
  double largest = 0;
  for (int64_t frame = first + 1; frame <= last; ++frame) {
    largest = std::max(largest, window[frame].change);
  }
  return largest;
}

bool ShowsPicture(const FrameMeasures& frame) { return !frame.flash && !frame.IsBlank(); }

// Positive if the frames within `radius` of `middle` dissolve from one shot to another. The tests
// go from cheap to dear. The weights are a rounded logistic fit to spliced sequences; see
// docs/shots.md.
std::optional<double> DissolveScore(const FrameWindow& window, int64_t middle, int radius) {
  const int64_t first = middle - radius;
  const int64_t last = middle + radius;
  const double detail = window[middle].detail;
  // One half in theory.
  const double dip = 2 * detail / (window[first].detail + window[last].detail + 1);
  if (dip < 0.25 || dip > 0.85) return std::nullopt;
  if (!ShowsPicture(window[first]) || !ShowsPicture(window[middle]) ||
      !ShowsPicture(window[last])) {
    return std::nullopt;
  }
  const double distance = window.Distance(first, last);
  if (distance < kLeastDissolveDistance) return std::nullopt;
  const auto [share, residue] = window.Unmix(first, middle, last);
  // 0.25 for an even mixture of still pictures, and -0.5 for a picture unrelated to both.
  const double between = share * (1 - share) - residue;
  if (share < 0.25 || share > 0.75 || between < -0.1) return std::nullopt;
  if (LargestChange(window, first, last) > 0.6 * distance) return std::nullopt;

  // Camera moves and drifting light go on outside the span; a dissolve does not.
  const int64_t before = std::max(window.begin(), first - radius);
  const int64_t after = std::min(window.end() - 1, last + radius);
  const double outside =
      (window.Distance(before, first) + window.Distance(last, after)) / (2 * distance);
  const int quarter = (radius + 1) / 2;
  const double misfit = (DetailMisfit(window, first, middle - quarter, last) +
                         4 * DetailMisfit(window, first, middle, last) +
                         DetailMisfit(window, first, middle + quarter, last)) /
                        6;
  // Mixing flattens the broad shapes too, which blur leaves alone.
  const double contrast = 2 * Square(window[middle].contrast) /
                          (Square(window[first].contrast) + Square(window[last].contrast));
  // A shadow or a glare takes the brightness off the line between the ends.
  const double bend = std::abs(window[middle].brightness -
                               (window[first].brightness + window[last].brightness) / 2) /
                      distance;
  const double score = -28 * misfit - 9 * contrast - 4 * outside - 11 * bend - 15.7;
  constexpr double kMismatchWeight = 30.5;
  if (score + kMismatchWeight * kHighestMismatch <= 0) return std::nullopt;
  return score + kMismatchWeight * std::min(kHighestMismatch, window.Mismatch(first, last));
}

}  // namespace

DissolveFinder::DissolveFinder(const FrameWindow& window) : window_(window) {
  const int longest = window.Frames(kLongestRadiusSeconds, 2);
  for (int radius = 2; radius <= longest; radius += std::max(1, radius / 3)) {
    radii_.push_back(radius);
  }
}

void DissolveFinder::Study(int64_t frame) {
  for (const int radius : radii_) {
    if (!window_.Holds(frame - radius) || !window_.Holds(frame + radius)) break;
    // A long span hardly changes from one frame to the next.
    if (frame % (1 + radius / 8) != 0) continue;
    if (const auto score = DissolveScore(window_, frame, radius); score && *score > 0) {
      Offer({{ShotBoundary::Kind::kDissolve, frame, frame - radius + 1, frame + radius}, *score});
    }
  }
}

void DissolveFinder::Offer(const Dissolve& dissolve) {
  auto rivals = dissolves_.end();
  while (rivals != dissolves_.begin() &&
         (rivals - 1)->boundary.span_end >= dissolve.boundary.span_begin) {
    if ((--rivals)->score >= dissolve.score) return;
  }
  dissolves_.erase(rivals, dissolves_.end());
  dissolves_.push_back(dissolve);
}

}  // namespace cineloom
