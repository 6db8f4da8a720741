#include "perceive/spoken_lines.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "perceive/speech_segmenter.h"
#include "perceive/speech_windows.h"
#include "perceive/spoken_words.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using testing::ElementsAre;

// Runs of a probability and a count of steps.
std::vector<SoundSpan> Segment(std::initializer_list<std::pair<float, int>> runs) {
  SpeechSegmenter segmenter(0.5F);
  int64_t length_ms = 0;
  for (const auto& [probability, steps] : runs) {
    for (int i = 0; i < steps; ++i) segmenter.Add(probability);
    length_ms += steps * SpeechSegmenter::kStepMs;
  }
  return segmenter.Finish(length_ms);
}

TEST(SpeechSegmenterTest, BridgesDoubtsAndShortPausesAndIgnoresBlips) {
  EXPECT_THAT(Segment({{0.4F, 10}, {1, 10}, {0.4F, 10}, {0, 3}, {1, 7}, {0, 20}, {1, 7}, {0, 20}}),
              ElementsAre(SoundSpan{320 - 30, 1280 + 30}));
}

TEST(SpeechSegmenterTest, StaysWithinTheSound) {
  EXPECT_THAT(Segment({{1, 10}, {0, 5}, {1, 10}}),
              ElementsAre(SoundSpan{0, 350}, SoundSpan{450, 800}));
}

TEST(SpeechSegmenterTest, CutsEndlessSpeechWhereItIsLeastSure) {
  const auto spans = Segment({{1, 500}, {0.6F, 1}, {1, 9499}});
  EXPECT_EQ(spans.front(), (SoundSpan{0, 16030}));
  EXPECT_EQ(spans.back().end_ms, 320'000);
  for (size_t i = 1; i < spans.size(); ++i) {
    EXPECT_EQ(spans[i].start_ms, spans[i - 1].end_ms);
    EXPECT_LE(spans[i].length_ms(), kLongestSpeechMs);
  }
}

TEST(SpeechWindowsTest, ClipsShareNoSoundAndStayWithinTheFilm) {
  const auto clips = ClipsOf(std::vector<SoundSpan>{{100, 1000}, {1200, 2000}, {5000, 5900}}, 6000);
  EXPECT_EQ(clips[0].sound, (SoundSpan{0, 1100}));
  EXPECT_EQ(clips[1].sound, (SoundSpan{1100, 2400}));
  EXPECT_EQ(clips[2].sound, (SoundSpan{4600, 6000}));
}

TEST(SpeechWindowsTest, EndAtALongPauseWhenNotAllFits) {
  const auto clips = ClipsOf(
      std::vector<SoundSpan>{{0, 5000}, {90000, 105000}, {110000, 113000}, {113200, 125000}},
      130000);
  EXPECT_EQ(ClipsInWindow(clips, 29000), 2);
  EXPECT_EQ(ClipsInWindow(clips, 60000), 4);
  EXPECT_EQ(ClipsInWindow(clips, 1000), 1);
}

// Tokens are parted by bars, and take 300 ms each.
Hearing Heard(std::string_view tokens, const std::string& language = "en") {
  Hearing hearing;
  hearing.language = language;
  for (const std::string_view token : Split(tokens, '|'))
    hearing.tokens.push_back({std::string(token), 300 * (std::ssize(hearing.tokens) + 1), -0.1F});
  return hearing;
}

std::vector<std::string> Texts(const std::vector<SpokenWord>& words) {
  std::vector<std::string> texts(words.size());
  std::ranges::transform(words, texts.begin(), &SpokenWord::text);
  return texts;
}

TEST(SpokenWordsTest, JoinsCharactersThatTokensSplitAndDropsStrayBytes) {
  EXPECT_THAT(Texts(WordsOf(Heard("\xE5\xB9|\xBF|州|\xEF\xBC|\x8C|\xE6|市|\xE6\x9E", "zh"))),
              ElementsAre("广", "州，", "市"));
}

TEST(SpokenWordsTest, LeavesOutNotesOnOtherSounds) {
  EXPECT_THAT(
      Texts(WordsOf(Heard(" [|Music|]| Oh|,| (|sighs|)| f|***| ♪| la| la| ♪| *|bang|*| no"))),
      ElementsAre(" Oh,", " f***", " no"));
  EXPECT_TRUE(WordsOf(Heard(" (|upbeat| music|)|.")).empty());
}

TEST(SpokenWordsTest, CutsLoopsButNotEmphasis) {
  auto emphasis = WordsOf(Heard(" No|,| no|,| no|,| no|!"));
  EXPECT_FALSE(RemoveLoops(emphasis));

  std::string tokens = " Well";
  for (int i = 0; i < 9; ++i) tokens += "| thank| you|.";
  auto loop = WordsOf(Heard(tokens + "| Bye"));
  EXPECT_TRUE(RemoveLoops(loop));
  EXPECT_THAT(Texts(loop), ElementsAre(" Well", " thank", " you.", " Bye"));
}

std::vector<std::string> Lines(const Hearing& hearing, const std::vector<SoundSpan>& speech) {
  std::vector<std::string> texts;
  for (const SpokenLine& line : LinesOf(WordsOf(hearing), ClipsOf(speech, 1'000'000)))
    texts.push_back(fmt::format("{}-{} {}", line.span.start_ms, line.span.end_ms, line.text));
  return texts;
}

TEST(SpokenLinesTest, ReturnToTheFilmsClockAndBreakAtPauses) {
  Hearing hearing = Heard(" wait| for| me| here");
  hearing.tokens[2].end_ms = 1700;
  hearing.tokens[3].end_ms = 2000;
  EXPECT_THAT(Lines(hearing, {{0, 600}, {60000, 60700}}),
              ElementsAre("0-600 wait for", "60000-60700 me here"));
}

TEST(SpokenLinesTest, BreakAfterSentencesAndAtTurnsButNotAfterTitles) {
  EXPECT_THAT(Lines(Heard(" Mr|.| J|.| Doe|?| Yes| -| Good"), {{0, 2700}}),
              ElementsAre("0-1800 Mr. J. Doe?", "1800-2400 Yes", "2400-2700 Good"));
}

TEST(SpokenLinesTest, BreakALongSentenceAtAComma) {
  EXPECT_THAT(
      Lines(Heard(" Whenever| the| weather| allowed| it|,| everybody| gathered| outside| "
                  "beneath| the| chestnut| trees| together"),
            {{0, 4200}}),
      ElementsAre("0-1800 Whenever the weather allowed it,",
                  "1800-4200 everybody gathered outside beneath the chestnut trees together"));
}

TEST(SpokenLinesTest, LeaveOutGuessesAndWordsWithoutTime) {
  Hearing hearing = Heard(" Sure|.| Mumble|.| Thanks| for| watching");
  hearing.tokens[2].log_probability = -3;
  EXPECT_THAT(Lines(hearing, {{0, 1250}}), ElementsAre("0-600 Sure."));
}

}  // namespace
}  // namespace cineloom
