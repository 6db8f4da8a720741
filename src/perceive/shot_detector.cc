#include "perceive/shot_detector.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "perceive/dissolves.h"
#include "perceive/fades.h"
#include "perceive/flashes.h"
#include "perceive/frame_window.h"
#include "perceive/hard_cuts.h"

namespace cineloom {
namespace {

// Stretches of the film that a transition already explains. Both ends count, so that the steps
// into and out of a span belong to it.
class Claims {
 public:
  // False, and no claim, if the span touches an earlier one.
  bool Claim(const ShotBoundary& boundary) {
    const auto next = ends_by_begin_.upper_bound(boundary.span_end);
    if (next != ends_by_begin_.begin() && std::prev(next)->second >= boundary.span_begin) {
      return false;
    }
    ends_by_begin_.emplace(boundary.span_begin, boundary.span_end);
    return true;
  }

 private:
  std::map<int64_t, int64_t> ends_by_begin_;
};

}  // namespace

class ShotDetector::State {
 public:
  explicit State(double frames_per_second) : window_(frames_per_second) {}

  void Push(const Signature& signature) {
    window_.Push(signature);
    MarkFlashes(window_);
    StudyUpTo(window_.end() - window_.reach());
  }

  std::vector<ShotBoundary> Finish() {
    StudyUpTo(window_.end());
    // The steep end of a fade looks like a cut, and a cut inside a span disproves a dissolve.
    std::vector<ShotBoundary> boundaries;
    Claims claims;
    for (const auto& [boundary, divides_shots] : fades_.fades()) {
      if (claims.Claim(boundary) && divides_shots) boundaries.push_back(boundary);
    }
    for (const int64_t frame : cuts_.cuts()) {
      const ShotBoundary cut{ShotBoundary::Kind::kCut, frame, frame, frame};
      if (claims.Claim(cut)) boundaries.push_back(cut);
    }
    for (const auto& dissolve : dissolves_.dissolves()) {
      if (claims.Claim(dissolve.boundary)) boundaries.push_back(dissolve.boundary);
    }
    std::ranges::sort(boundaries, {}, &ShotBoundary::frame);
    return boundaries;
  }

 private:
  void StudyUpTo(int64_t end) {
    for (; studied_ < end; ++studied_) {
      cuts_.Study(studied_);
      fades_.Study(studied_);
      dissolves_.Study(studied_);
    }
  }

  FrameWindow window_;
  HardCutFinder cuts_{window_};
  FadeFinder fades_{window_};
  DissolveFinder dissolves_{window_};
  int64_t studied_ = 0;
};

ShotDetector::ShotDetector(double frames_per_second)
    : state_(std::make_unique<State>(frames_per_second)) {}

ShotDetector::~ShotDetector() = default;

void ShotDetector::Push(const Signature& signature) { state_->Push(signature); }

std::vector<ShotBoundary> ShotDetector::Finish() { return state_->Finish(); }

}  // namespace cineloom
