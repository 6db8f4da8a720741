#include "perceive/dissolves.h"

#include <algorithm>

#include "compute/cell_kernels.h"

namespace cineloom {

DissolveFinder::DissolveFinder(const FrameWindow& window) : window_(window) {
  for (int radius = 1; radius <= window.Frames(1.9, 2); radius += std::max(1, radius / 2)) {
    radii_.push_back(radius);
  }
}

void DissolveFinder::Study(int64_t frame) {
  for (const int radius : radii_) {
    const int64_t first = frame - radius;
    const int64_t last = frame + radius;
    if (!window_.Holds(first) || !window_.Holds(last)) break;
    const double dip =
        2 * window_[frame].detail / (window_[first].detail + window_[last].detail + 1);
    if (dip > 0.7 || dip < 0.35 || window_.Distance(first, last) < 10) continue;
    const auto& a = window_.signature(first).luma;
    const auto& m = window_.signature(frame).luma;
    const auto& b = window_.signature(last).luma;
    const double between = DotOfDifferences(m, a, b, m) / (DotOfDifferences(b, a, b, a) + 1.0);
    if (between < 0.18 || window_.Mismatch(first, last) < 0.78) continue;
    Offer({{ShotBoundary::Kind::kDissolve, frame, first + 1, last}, between});
  }
}

void DissolveFinder::Offer(const Dissolve& dissolve) {
  auto rivals = dissolves_.end();
  while (rivals != dissolves_.begin() &&
         (rivals - 1)->boundary.span_end > dissolve.boundary.span_begin) {
    if ((--rivals)->score >= dissolve.score) return;
  }
  dissolves_.erase(rivals, dissolves_.end());
  dissolves_.push_back(dissolve);
}

}  // namespace cineloom
