#include <fmt/format.h>
#include <gmock/gmock.h>

#include "subtitles/srt.h"
#include "subtitles/subtitle_file.h"
#include "support/some_text.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

// They may overlap, and lie a hundred hours in. ASS counts hundredths of a second.
std::vector<TextCue> SomeCues(Dice& dice, bool with_voices) {
  std::vector<TextCue> cues(dice.Between(1, 8));
  int64_t start_ms = -10;
  for (TextCue& cue : cues) {
    start_ms += 10 * dice.OfAnySize(25);
    cue = {start_ms, start_ms + 10 * dice.OfAnySize(10), SomeLine(dice),
           with_voices && dice.OneIn(2) ? "Ann Lee" : ""};
  }
  return cues;
}

std::string WrittenClock(int64_t ms) {
  return fmt::format("{:02}:{:02}:{:02}.{:03}", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
                     ms % 1000);
}

std::string WrittenAsWebVtt(const std::vector<TextCue>& cues) {
  std::string text = "WEBVTT\n";
  for (const TextCue& cue : cues) {
    text += fmt::format("\n{} --> {}\n{}{}\n", WrittenClock(cue.start_ms), WrittenClock(cue.end_ms),
                        cue.voice.empty() ? "" : "<v " + cue.voice + ">", cue.text);
  }
  return text;
}

std::string WrittenAsAss(const std::vector<TextCue>& cues) {
  const auto clock = [](int64_t ms) {
    std::string text = WrittenClock(ms);
    text.pop_back();
    return text;
  };
  std::string text = "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Name, Text\n";
  for (const TextCue& cue : cues) {
    text += fmt::format("Dialogue: 0,{},{},{},{{\\i1}}{}\n", clock(cue.start_ms), clock(cue.end_ms),
                        cue.voice, cue.text);
  }
  return text;
}

void ExpectRoundTrips(std::string (*write)(const std::vector<TextCue>&), bool with_voices) {
  const ScratchFolder folder;
  Dice dice;
  for (int round = 0; round < 100; ++round) {
    const std::vector<TextCue> cues = SomeCues(dice, with_voices);
    const std::string text = write(cues);
    const TimedText read = ReadSubtitleFile(folder.Write("film.txt", SavedSomehow(text, dice)));
    ASSERT_TRUE(read.cues == cues) << text;
    ASSERT_THAT(read.warnings, testing::IsEmpty()) << text;
  }
}

TEST(SubtitlePropertyTest, SrtIsReadBackHoweverItIsSaved) { ExpectRoundTrips(FormatSrt, false); }

TEST(SubtitlePropertyTest, WebVttIsReadBackHoweverItIsSaved) {
  ExpectRoundTrips(WrittenAsWebVtt, true);
}

TEST(SubtitlePropertyTest, AssIsReadBackHoweverItIsSaved) { ExpectRoundTrips(WrittenAsAss, true); }

}  // namespace
}  // namespace cineloom
