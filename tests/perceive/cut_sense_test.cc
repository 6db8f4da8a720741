#include "perceive/cut_sense.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "media/probe.h"
#include "schema/toolkit.pb.h"
#include "support/test_files.h"
#include "watch_with.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

ShotBoundary CutAt(int64_t frame) { return {ShotBoundary::Kind::kCut, frame, frame, frame}; }

ShotBoundary GradualAt(int64_t frame, int64_t begin, int64_t end) {
  return {ShotBoundary::Kind::kDissolve, frame, begin, end};
}

class BoundariesOfTest : public testing::Test {
 protected:
  // Frames from `begin` up to `end`, of a film of 100.
  void Score(int begin, int end, float cut, float transition) {
    for (int frame = begin; frame < end; ++frame) {
      CutScore& row = *observed_.add_cuts();
      row.set_ticks(frame);
      row.set_cut(cut);
      row.set_transition(transition);
    }
  }

  std::vector<ShotBoundary> Boundaries() const {
    std::vector<int64_t> frame_ticks(100);
    std::iota(frame_ticks.begin(), frame_ticks.end(), 0);
    return BoundariesOf(observed_, frame_ticks);
  }

  Observed observed_;
};

TEST_F(BoundariesOfTest, CutsOnceAfterThePeakOfARunThoughRowsRepeat) {
  Score(0, 1, 0.9F, 0.9F);
  Score(10, 12, 0.6F, 0.9F);
  Score(11, 12, 0.9F, 0.9F);
  Score(30, 31, 0.4F, 0.9F);
  EXPECT_THAT(Boundaries(), ElementsAre(CutAt(1), CutAt(12)));
}

TEST_F(BoundariesOfTest, StartsNoShotPastTheLastFrame) {
  Score(99, 103, 0.9F, 0.9F);
  EXPECT_THAT(Boundaries(), IsEmpty());
}

TEST_F(BoundariesOfTest, GivesGradualTransitionsSpansThatDoNotOverlap) {
  Score(20, 50, 0.1F, 0.9F);
  Score(28, 30, 0.9F, 0.9F);
  Score(40, 41, 0.9F, 0.9F);
  EXPECT_THAT(Boundaries(), ElementsAre(GradualAt(30, 20, 40), GradualAt(45, 40, 50)));
}

class CutSenseTest : public ExportedModelsTest {
 protected:
  // What the ranges between these frames find, each with a sense of its own.
  static std::vector<ShotBoundary> Find(const std::string& film, const std::vector<int>& seams) {
    const Memory probed = ProbeFilm(Shared(film), [](double) {});
    Model model;
    model.set_path(Exported("transnetv2-export.onnx"));
    Observed observed;
    for (size_t i = 1; i < seams.size(); ++i) {
      const Range range = RangeOfFrames(probed, seams[i - 1], seams[i]);
      WatchWith(*MakeCutSense(range, model), probed, range, observed);
    }
    EXPECT_EQ(std::ranges::adjacent_find(observed.cuts(), std::greater_equal(), &CutScore::ticks),
              observed.cuts().end());
    std::vector<int64_t> frame_ticks(seams.back() + 100);
    for (int frame = 0; frame < std::ssize(frame_ticks); ++frame)
      frame_ticks[frame] = TicksOfFrame(probed, frame);
    return BoundariesOf(observed, frame_ticks);
  }
};

TEST_F(CutSenseTest, FindsACutThatLiesOnASeam) {
  EXPECT_THAT(Find("footage/tears-of-steel/tears-of-steel.mp4", {920, 966, 1000}),
              ElementsAre(CutAt(966), CutAt(1010)));
}

}  // namespace
}  // namespace cineloom
