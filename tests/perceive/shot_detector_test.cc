#include "perceive/shot_detector.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <ostream>
#include <random>

#include "made_up_film.h"

namespace cineloom {

// Argument-dependent lookup must find it, so it cannot be in the unnamed namespace.
// NOLINTNEXTLINE(misc-use-anonymous-namespace)
static void PrintTo(const ShotBoundary& boundary, std::ostream* out) {
  *out << "kind " << static_cast<int>(boundary.kind) << " at " << boundary.frame << " in ["
       << boundary.span_begin << ", " << boundary.span_end << ")";
}

namespace {

using Kind = ShotBoundary::Kind;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::Ge;
using ::testing::IsEmpty;
using ::testing::Le;

std::vector<ShotBoundary> Detect(const Frames& frames, double rate = 24) {
  ShotDetector detector(rate);
  for (const Signature& frame : frames) detector.Push(frame);
  return detector.Finish();
}

ShotBoundary Cut(int64_t frame) { return {Kind::kCut, frame, frame, frame}; }

// A transition whose frame lies in [begin, end], and whose span is about that.
auto Gradual(Kind kind, int64_t begin, int64_t end) {
  const int64_t slack = 1 + (end - begin) / 4;
  const auto near = [slack](int64_t frame) { return AllOf(Ge(frame - slack), Le(frame + slack)); };
  return AllOf(Field("kind", &ShotBoundary::kind, kind),
               Field("frame", &ShotBoundary::frame, AllOf(Ge(begin), Le(end))),
               Field("span_begin", &ShotBoundary::span_begin, near(begin)),
               Field("span_end", &ShotBoundary::span_end, near(end)));
}

Frames Black(int count) { return Repeat({Plain(16)}, count); }
Frames White(int count) { return Repeat({Plain(235)}, count); }

// Mixes `count` frames from `begin` with `other`.
Frames Wash(Frames frames, int begin, int count, const Signature& other, double share) {
  for (int i = begin; i < begin + count; ++i) frames[i] = Mix(frames[i], other, share);
  return frames;
}

TEST(HardCutTest, IsExactAtAnyRate) {
  for (const int rate : {1, 4, 12, 24, 60, 120}) {
    const int length = 3 * rate;
    const Frames film = Join({Pan(1, length), Pan(2, length), Pan(3, length), Pan(4, length)});
    EXPECT_THAT(Detect(film, rate), ElementsAre(Cut(length), Cut(2 * length), Cut(3 * length)))
        << rate << " fps";
  }
}

TEST(HardCutTest, IsFoundNextToEitherEndOfTheFilm) {
  EXPECT_THAT(Detect(Join({Pan(1, 1), Pan(2, 20), Pan(3, 1)})), ElementsAre(Cut(1), Cut(21)));
}

TEST(HardCutTest, KeepsAShotOfThreeFramesThoughItIsBrighter) {
  const Frames film = Join({Pan(1, 20), Wash(Pan(2, 3), 0, 3, Plain(235), 0.3), Pan(3, 20)});
  EXPECT_THAT(Detect(film), ElementsAre(Cut(20), Cut(23)));
}

TEST(HardCutTest, DividesARunOfBriefStillShots) {
  for (const int length : {3, 4, 5}) {
    std::vector<Frames> shots;
    std::vector<ShotBoundary> cuts;
    for (int shot = 0; shot < 6; ++shot) {
      const Signature tint = Plain(128, shot % 2 == 0 ? 70 : 190);
      shots.push_back(Wash(Pan(shot + 1, length, 0), 0, length, tint, 0.4));
      if (shot > 0) cuts.push_back(Cut(shot * length));
    }
    EXPECT_EQ(Detect(Join(shots)), cuts) << length;
  }
}

TEST(HardCutTest, IsFoundAmidFastMotion) {
  EXPECT_THAT(Detect(Join({Pan(1, 30, 6.5), Pan(2, 30, -5.5)})), ElementsAre(Cut(30)));
}

TEST(HardCutTest, IsFoundInADarkGrainyScene) {
  const Frames film = Wash(Join({Pan(1, 30), Pan(2, 30)}), 0, 60, Plain(16), 0.8);
  EXPECT_THAT(Detect(AddGrain(film, 2)), ElementsAre(Cut(30)));
}

TEST(HardCutTest, IsTheOnlyBoundaryAmongRepeatedFrames) {
  for (const int times : {2, 3, 4}) {
    const Frames film = Repeat(Join({Pan(1, 15, 7.5), Pan(2, 15, 3)}), times);
    EXPECT_THAT(Detect(film), ElementsAre(Cut(15 * times))) << times;
  }
}

TEST(HardCutTest, DividesPlainColours) {
  const Frames film = Join({Repeat({Plain(81, 90, 240)}, 24), Repeat({Plain(81, 240, 110)}, 24)});
  EXPECT_THAT(Detect(film), ElementsAre(Cut(24)));
}

TEST(HardCutTest, GivesABlendedFrameToTheShotThatItShowsMore) {
  const Frames film = Join({Pan(1, 20, 0), Pan(2, 20, 0)});
  EXPECT_THAT(Detect(Wash(film, 20, 1, MadeUpView(1), 0.35)), ElementsAre(Cut(20)));
  EXPECT_THAT(Detect(Wash(film, 20, 1, MadeUpView(1), 0.65)), ElementsAre(Cut(21)));
}

TEST(HardCutTest, IsNotMovedByAFlashBesideIt) {
  const Frames film = Join({Pan(1, 20), Pan(2, 20)});
  for (int length = 1; length <= 4; ++length) {
    for (const int begin : {20 - length, 19, 20}) {
      EXPECT_THAT(Detect(Wash(film, begin, length, Plain(235), 0.7)), ElementsAre(Cut(20)))
          << length << " frames from " << begin;
    }
  }
}

TEST(NoBoundaryTest, Flash) {
  for (int length = 1; length <= 4; ++length) {
    for (const double share : {0.5, 1.0}) {
      EXPECT_THAT(Detect(Wash(Pan(1, 40, 1), 20, length, Plain(235), share)), IsEmpty()) << length;
    }
  }
}

TEST(NoBoundaryTest, BlastThatDiesAway) {
  for (const int length : {6, 12, 30}) {
    Frames film = Pan(1, 70);
    for (int i = 0; i < length; ++i) film = Wash(film, 20 + i, 1, Plain(235), 1 - 1.0 * i / length);
    EXPECT_THAT(Detect(film), IsEmpty()) << length;
  }
}

TEST(NoBoundaryTest, DamagedFrames) {
  EXPECT_THAT(Detect(Wash(Pan(1, 40), 20, 2, Plain(16), 1)), IsEmpty());
  EXPECT_THAT(Detect(Wash(Pan(1, 40), 20, 2, MadeUpView(2), 1)), IsEmpty());
}

TEST(NoBoundaryTest, LightSwitchedOff) {
  EXPECT_THAT(Detect(Wash(Pan(1, 40), 20, 20, Plain(16), 0.7)), IsEmpty());
}

TEST(NoBoundaryTest, WhipPan) {
  Frames film;
  for (int i = -30; i < 30; ++i) film.push_back(MadeUpView(1, 80 * std::tanh(i / 4.0)));
  EXPECT_THAT(Detect(film), IsEmpty());
}

TEST(NoBoundaryTest, SomethingPassesTheLens) {
  Frames film = Pan(1, 100, 0);
  for (int i = 0; i < 100; ++i) {
    for (int cell = 0; cell < std::ssize(film[i].luma); ++cell) {
      if (std::abs(cell % Signature::kWidth - 3 * (i - 40)) < 18) film[i].luma[cell] = 60;
    }
  }
  EXPECT_THAT(Detect(film), IsEmpty());
}

TEST(NoBoundaryTest, GrainOnBlack) { EXPECT_THAT(Detect(AddGrain(Black(50), 4)), IsEmpty()); }

TEST(DissolveTest, IsFoundAtAnyLengthAndRate) {
  for (const int rate : {12, 24, 60}) {
    for (const double seconds : {0.35, 1.0, 3.0}) {
      const auto length = static_cast<int>(seconds * rate);
      const Frames film = CrossFade(Pan(1, 2 * rate + length, 1.0 / rate),
                                    Pan(2, 2 * rate + length, -1.0 / rate), length);
      EXPECT_THAT(Detect(film, rate),
                  ElementsAre(Gradual(Kind::kDissolve, 2 * rate, 2 * rate + length)))
          << seconds << " s at " << rate << " fps";
    }
  }
}

TEST(DissolveTest, LeavesNearbyCutsAlone) {
  const Frames film = Join({Pan(1, 20), CrossFade(Pan(2, 36), Pan(3, 36), 24), Pan(4, 20)});
  EXPECT_THAT(Detect(film), ElementsAre(Cut(20), Gradual(Kind::kDissolve, 32, 56), Cut(68)));
}

TEST(FadeTest, OutAndInIsOneBoundary) {
  for (const auto colour : {Black, White}) {
    for (const int ramp : {5, 24, 72}) {
      for (const int hold : {1, 24}) {
        const Frames out = CrossFade(Pan(1, 30 + ramp), colour(2 * ramp + hold), ramp);
        EXPECT_THAT(Detect(AddGrain(CrossFade(out, Pan(2, 30 + ramp), ramp), 2)),
                    ElementsAre(Gradual(Kind::kFade, 30, 30 + 2 * ramp + hold)))
            << "ramps of " << ramp << ", hold of " << hold;
      }
    }
  }
}

TEST(FadeTest, EndingInACutDividesAtTheCut) {
  EXPECT_THAT(Detect(Join({CrossFade(Pan(1, 50), Black(30), 20), Pan(2, 30)})),
              ElementsAre(AllOf(Gradual(Kind::kFade, 30, 60), Field(&ShotBoundary::frame, 60))));
}

TEST(FadeTest, AtEitherEndOfTheFilmIsNoBoundary) {
  EXPECT_THAT(Detect(CrossFade(CrossFade(Black(20), Pan(1, 80), 12), Black(20), 12)), IsEmpty());
  EXPECT_THAT(Detect(Join({Black(2), Pan(1, 30), Black(2)})), IsEmpty());
}

TEST(FadeTest, LongBlackIsAShot) {
  EXPECT_THAT(Detect(CrossFade(CrossFade(Pan(1, 50), Black(340), 20), Pan(2, 50), 20)),
              ElementsAre(Gradual(Kind::kFade, 30, 50), Gradual(Kind::kFade, 350, 370)));
  EXPECT_THAT(Detect(Join({Black(100), Pan(1, 50), Black(24), Pan(2, 50)})),
              ElementsAre(Cut(100), Cut(150), Cut(174)));
}

TEST(FadeTest, KeepsAShotThatFadesOutAsSoonAsItIsIn) {
  Frames film = CrossFade(Pan(1, 50), Black(45), 20);
  film = CrossFade(CrossFade(film, Pan(2, 41), 20), Black(45), 20);
  EXPECT_THAT(Detect(CrossFade(film, Pan(3, 50), 20)),
              ElementsAre(Gradual(Kind::kFade, 30, 75), Gradual(Kind::kFade, 76, 121)));
}

TEST(ShotDetectorTest, TakesFilmsOfNoFramesOrOne) {
  EXPECT_THAT(Detect({}), IsEmpty());
  EXPECT_THAT(Detect(Black(1)), IsEmpty());
  EXPECT_THAT(Detect(Pan(1, 1)), IsEmpty());
}

TEST(ShotDetectorTest, TakesAnAbsurdRate) {
  const Frames film = Join({Pan(1, 100), Pan(2, 100)});
  for (const double rate : {0.0, -1.0, 0.01, 90000.0, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THAT(Detect(film, rate), ElementsAre(Cut(100))) << rate;
  }
}

// Short pieces of everything, joined by cuts and by mixes that run into each other.
Frames Jumble(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](size_t limit) { return static_cast<int>(random() % limit); };
  Frames film;
  for (uint32_t piece = 0; piece < 25; ++piece) {
    const int count = 1 + below(below(2) == 0 ? 4 : 40);
    const Frames next = below(3) == 0 ? Repeat({Plain(below(2) == 0 ? 16 : 235)}, count)
                                      : Pan(piece, count, below(3));
    film = CrossFade(film, next, below(2) * below(std::min(film.size(), next.size()) + 1));
  }
  return film;
}

TEST(ShotDetectorTest, BoundariesAscendWithinTheFilmWithoutOverlap) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Frames film = Jumble(seed);
    for (const double rate : {1, 4, 24, 120}) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << " at " << rate << " fps");
      ShotBoundary previous;
      for (const ShotBoundary& boundary : Detect(film, rate)) {
        EXPECT_GT(boundary.frame, previous.frame);
        EXPECT_LT(boundary.frame, std::ssize(film));
        EXPECT_THAT(boundary.span_begin, AllOf(Ge(previous.span_end), Le(boundary.frame)));
        EXPECT_THAT(boundary.span_end, AllOf(Ge(boundary.frame), Le(std::ssize(film))));
        previous = boundary;
      }
      EXPECT_GT(previous.frame, 0);
    }
  }
}

}  // namespace
}  // namespace cineloom
