#include "perceive/cut_sense.h"

#include <algorithm>
#include <map>

#include "networks/transnet.h"
#include "schema/observed.pb.h"
#include "schema/unit.pb.h"

namespace cineloom {
namespace {

constexpr int kContext = TransNet::kContext;
constexpr int kStep = TransNet::kWindow - 2 * kContext;
constexpr float kLeastKept = 0.02F;
// The authors' threshold.
constexpr float kLeastSure = 0.5F;
// The network marks up to two frames around a hard cut as a transition.
constexpr int64_t kLeastGradualFrames = 4;

class CutSense : public PictureSense {
 public:
  CutSense(const Range& range, const Model& model)
      : network_(model), end_ticks_(range.end_ticks()), starts_film_(range.start_ticks() == 0) {}

  int lookahead() const override { return 2 * kContext; }

  void See(Glimpse& glimpse) override {
    if (glimpse.ticks() >= end_ticks_) {
      if (seen_ahead_ == lookahead()) return;
      ++seen_ahead_;
    }
    const size_t copies = starts_film_ && window_.empty() ? kContext + 1 : 1;
    window_.insert(window_.end(), copies, TransNet::ThumbnailOf(glimpse.view().planes));
    ticks_.insert(ticks_.end(), copies, glimpse.ticks());
    if (window_.size() == TransNet::kWindow) Advance();
  }

  void Finish(Observed& observed) override {
    while (Unscored() > 0) Advance();
    observed.mutable_cuts()->Add(scores_.begin(), scores_.end());
  }

 private:
  // How many pictures of the window are this range's to score.
  int64_t Unscored() const {
    return std::ssize(window_) - kContext - std::max(seen_ahead_ - kContext, 0);
  }

  void Advance() {
    const std::vector<TransNet::Score> scores = network_.Judge(window_);
    for (int64_t i = 0; i < std::min<int64_t>(Unscored(), kStep); ++i) {
      if (std::max(scores[i].cut, scores[i].transition) < kLeastKept) continue;
      CutScore& row = scores_.emplace_back();
      row.set_ticks(ticks_[kContext + i]);
      row.set_cut(scores[i].cut);
      row.set_transition(scores[i].transition);
    }
    const int64_t done = std::min<int64_t>(kStep, std::ssize(window_));
    window_.erase(window_.begin(), window_.begin() + done);
    ticks_.erase(ticks_.begin(), ticks_.begin() + done);
  }

  TransNet network_;
  int64_t end_ticks_;
  bool starts_film_;
  int seen_ahead_ = 0;
  std::vector<TransNet::Thumbnail> window_;
  std::vector<int64_t> ticks_;
  std::vector<CutScore> scores_;
};

std::map<int64_t, TransNet::Score> ScoresByFrame(const Observed& observed,
                                                 std::span<const int64_t> frame_ticks) {
  std::map<int64_t, TransNet::Score> scores;
  for (const CutScore& row : observed.cuts()) {
    const auto frame = std::ranges::lower_bound(frame_ticks, row.ticks());
    if (frame == frame_ticks.end()) continue;
    TransNet::Score& score = scores[frame - frame_ticks.begin()];
    score = {std::max(score.cut, row.cut()), std::max(score.transition, row.transition())};
  }
  return scores;
}

}  // namespace

std::unique_ptr<PictureSense> MakeCutSense(const Range& range, const Model& model) {
  return std::make_unique<CutSense>(range, model);
}

std::vector<ShotBoundary> BoundariesOf(const Observed& observed,
                                       std::span<const int64_t> frame_ticks) {
  const std::map<int64_t, TransNet::Score> scores = ScoresByFrame(observed, frame_ticks);
  const auto at = [&](int64_t frame) {
    const auto found = scores.find(frame);
    return found == scores.end() ? TransNet::Score{} : found->second;
  };
  const auto ends_shot = [&](int64_t frame) { return at(frame).cut > kLeastSure; };
  const auto only_mixed = [&](int64_t frame) {
    return at(frame).transition > kLeastSure && !ends_shot(frame);
  };

  std::vector<ShotBoundary> boundaries;
  for (const auto& [first, score] : scores) {
    if (!ends_shot(first) || ends_shot(first - 1)) continue;
    int64_t peak = first;
    int64_t end = first;
    for (; ends_shot(end); ++end) {
      if (at(end).cut > at(peak).cut) peak = end;
    }
    const int64_t frame = peak + 1;
    if (frame == std::ssize(frame_ticks)) break;
    while (only_mixed(end)) ++end;
    int64_t begin = first;
    const int64_t taken = boundaries.empty() ? 0 : boundaries.back().span_end;
    while (begin > taken && only_mixed(begin - 1)) --begin;
    if (end - begin < kLeastGradualFrames) {
      boundaries.push_back({ShotBoundary::Kind::kCut, frame, frame, frame});
    } else {
      boundaries.push_back({ShotBoundary::Kind::kDissolve, (begin + end) / 2, begin, end});
    }
  }
  return boundaries;
}

}  // namespace cineloom
