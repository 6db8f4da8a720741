#include "memory/subtitle_fit.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace cineloom {
namespace {

using FitVerdict = SubtitleFit::Verdict;
using Spans = std::vector<SecondsSpan>;

constexpr double kTalkSeconds = 1200;

// Lines of one to four seconds, in conversations with long pauses between them.
Spans MadeUpTalk(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(random() % 1000) / 1000;
  };
  Spans speech;
  for (double at = 20; at < kTalkSeconds - 80;) {
    speech.push_back({at, at + between(1, 4)});
    at = speech.back().end + (random() % 8 == 0 ? between(5, 30) : between(0.3, 2));
  }
  return speech;
}

// As subtitlers time them: every tenth line left out, and the others lingering.
Spans CuesFor(const Spans& speech, double offset, double speed = 1) {
  Spans cues;
  for (size_t i = 0; i < speech.size(); ++i) {
    if (i % 10 == 9) continue;
    cues.push_back({speech[i].start * speed + offset, (speech[i].end + 0.7) * speed + offset});
  }
  return cues;
}

TEST(SubtitleFitTest, TellsGoodFromShiftedDriftingAndUnrelated) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    const Spans speech = MadeUpTalk(seed);
    const auto judge = [&](const Spans& cues) {
      return JudgeSubtitleFit(cues, speech, kTalkSeconds);
    };
    EXPECT_EQ(judge(CuesFor(speech, 0.4)).verdict, FitVerdict::kFits);
    for (const double offset : {-15.0, 1.5, 60.0}) {
      const SubtitleFit fit = judge(CuesFor(speech, offset));
      EXPECT_EQ(fit.verdict, FitVerdict::kShifted);
      EXPECT_NEAR(fit.offset, -offset, 0.1);
    }
    EXPECT_EQ(judge(CuesFor(speech, 0, 24 / 25.0)).verdict, FitVerdict::kDrifts);
    EXPECT_EQ(judge(CuesFor(MadeUpTalk(seed + 100), 0)).verdict, FitVerdict::kUnrelated);
  }
}

TEST(SubtitleFitTest, SaysNothingOnLittleEvidence) {
  const Spans speech = MadeUpTalk(1);
  const Spans late = CuesFor(speech, 9);
  EXPECT_EQ(JudgeSubtitleFit(std::span(late).first(3), speech, kTalkSeconds).verdict,
            FitVerdict::kFits);
  EXPECT_EQ(JudgeSubtitleFit(late, std::span(speech).first(2), kTalkSeconds).verdict,
            FitVerdict::kFits);
  EXPECT_EQ(JudgeSubtitleFit(late, Spans{{0, kTalkSeconds}}, kTalkSeconds).verdict,
            FitVerdict::kFits);
}

}  // namespace
}  // namespace cineloom
