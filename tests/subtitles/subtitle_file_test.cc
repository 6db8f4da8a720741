#include "subtitles/subtitle_file.h"

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "base/files.h"
#include "subtitles/ass.h"
#include "subtitles/srt.h"
#include "subtitles/webvtt.h"
#include "support/test_files.h"

namespace cineloom {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): GoogleTest looks beside TextCue.
static std::ostream& operator<<(std::ostream& out, const TextCue& cue) {
  return out << cue.start_ms << '-' << cue.end_ms << " [" << cue.voice << "] " << cue.text;
}

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TimedText Read(std::string_view bytes) {
  const ScratchFolder folder;
  return ReadSubtitleFile(folder.Write("film.srt", bytes));
}

// Gives `text` the times of Cue.
std::string Timed(const std::string& text) { return "00:00:02,000 --> 00:00:03,500\n" + text; }

TextCue Cue(const std::string& text, const std::string& voice = "") {
  return {2000, 3500, text, voice};
}

TEST(SrtTest, TakesFilesAsTheyAreSaved) {
  for (const char* bytes :
       {"\uFEFF1\r\n00:00:02,000 --> 00:00:03,500\r\n42",
        "\n1\n0:00:00,500 --> 0:00:01,000\n\n \n2\n0:00:02.000 --> 0:00:03.500\n42\n",
        "1\n\n00:00:02,0 -> 00:00:03,5 X1:0 X2:9\n\n42\n\n2\n\n00:00:04,0 -> 00:00:05,0\n",
        "00:00:02:000 --> 00:00:03:500\r42\r\r00:00:04:000 --> 00:00:05:000\r"}) {
    const TimedText text = Read(bytes);
    EXPECT_THAT(text.cues, ElementsAre(Cue("42"))) << bytes;
    EXPECT_THAT(text.warnings, IsEmpty()) << bytes;
  }
}

TEST(SrtTest, SaysWhenTheEncodingIsInDoubt) {
  const TimedText text = Read(Timed("Adi\xF3s, se\xF1or"));
  EXPECT_THAT(text.cues, ElementsAre(Cue("Adiós, señor")));
  EXPECT_THAT(text.warnings, ElementsAre(HasSubstr("film.srt: unsure of the encoding")));
}

TEST(SrtTest, DropsMarkupButNotWhatOnlyLooksLikeIt) {
  EXPECT_THAT(Read(Timed("{\\an8}<I>Wait,</I>\n<font color=\"red\">Ann &amp; Zo&eacute;")).cues,
              ElementsAre(Cue("Wait, Ann & Zoé")));
  EXPECT_THAT(Read(Timed("<sighs> 2<3 {so}\nAT&T --> here")).cues,
              ElementsAre(Cue("<sighs> 2<3 {so} AT&T --> here")));
}

TEST(SrtTest, BrokenCuesGiveOneWarningAndStayOutOfTheirNeighbours) {
  const TimedText text = Read("1\n" + Timed("Good\n\n") +
                              "2\nNo times\n\n3\n00:00:0x,000 --> 00:00:05,000\nBad\n\n"
                              "4\n00:00:09,000 --> 00:00:08,000\nBackwards\n\n"
                              "5\n00:00:01,000 --> 00:00:01,500\nEarly\n");
  EXPECT_THAT(text.cues, ElementsAre(TextCue{1000, 1500, "Early", ""}, Cue("Good")));
  EXPECT_THAT(text.warnings, ElementsAre(HasSubstr("at lines 5, 9, 13")));
}

TEST(SrtTest, WritesWithoutVoicesOrEmptyCues) {
  EXPECT_EQ(FormatSrt({Cue(" "), {3723004, 3724000, "Wait,\n\nAnn", "Bo"}}),
            "1\n01:02:03,004 --> 01:02:04,000\nWait, Ann\n\n");
}

TEST(SubtitleFileTest, RefusesOtherFiles) {
  EXPECT_THAT(ErrorFrom([] { Read("<html>Not found</html>"); }),
              HasSubstr("film.srt: it is not SRT"));
  EXPECT_THAT(ErrorFrom([] { Read("\n"); }), HasSubstr("empty"));
}

TEST(WebVttTest, ReadsVoicesAndSkipsOtherBlocks) {
  const TimedText text = Read(
      "WEBVTT\nLanguage: en-GB\n\nSTYLE\n::cue { color: red }\n\nNOTE one\ntwo\n\nfirst\n"
      "00:02.000 --> 00:03.500 line:80%\n- <v.loud Ann Lee>Go!</v>\n- <v Bo>No.\n");
  EXPECT_THAT(text.cues, ElementsAre(Cue("Go!", "Ann Lee"), Cue("No.", "Bo")));
  EXPECT_EQ(text.language, "en");
  EXPECT_THAT(text.warnings, IsEmpty());
}

TEST(WebVttTest, TakesSrtUnderTheSignature) {
  EXPECT_THAT(Read("WEBVTT\n\n1\n" + Timed("Wait, Ann.")).cues, ElementsAre(Cue("Wait, Ann.")));
}

TEST(WebVttTest, RollingCaptionsGiveEachLineOnce) {
  EXPECT_THAT(Read("WEBVTT\n\n00:00.000 --> 00:01.990\n \nwe<00:00:01.000><c> go</c>\n\n"
                   "00:01.990 --> 00:02.000\nwe go\n \n\n"
                   "00:02.000 --> 00:03.500\nwe go\nhome<00:00:03.000><c> now</c>\n")
                  .cues,
              ElementsAre(TextCue{0, 1990, "we go", ""}, Cue("home now")));
}

TEST(WebVttTest, ReadsEmbeddedPayloads) {
  EXPECT_THAT(ParseWebVttPayload("<ruby>雨<rt>あめ</rt></ruby>\r\nだ&#0;\xFF", 2000, 3500),
              ElementsAre(Cue("雨だ\uFFFD")));
  EXPECT_THAT(ParseWebVttPayload("<v Ann>&nbsp;", 2000, 3500), IsEmpty());
  EXPECT_THAT(ParseWebVttPayload("<v\u00a0Ann>Go", 2000, 3500), ElementsAre(Cue("Go", "Ann")));
}

TEST(AssTest, FollowsTheFormatLineAndDropsDrawingsAndLayers) {
  const TimedText text = Read(
      "[Script Info]\n[Events]\nFormat: Start, End, Name, Text\n"
      "Dialogue: 0:00:02.00,0:00:03.50,Ann,{\\i1}Wait,{note}\\N{\\p1}m 0 0 l 9 9{\\p0}Bo\n"
      "Dialogue: 0:00:02.00,0:00:03.50,Ann,{\\pos(1,2)}Wait, Bo\n"
      "Comment: 0:00:04.00,0:00:05.00,,Unused\nDialogue: 0:00:06.00\n");
  EXPECT_THAT(text.cues, ElementsAre(Cue("Wait, Bo", "Ann")));
  EXPECT_THAT(text.warnings, ElementsAre(HasSubstr("at line 7")));
}

TEST(AssTest, ReadsDecodedEvents) {
  EXPECT_THAT(ParseDecodedAssEvent("0,0,Default,NTP,0,0,0,,\\{a\\}, \xFF{b", 2000, 3500),
              ElementsAre(Cue("{a}, \uFFFD{b")));
  EXPECT_THAT(ParseDecodedAssEvent("0,0,Default,Ann,0,0,0,,{\\p1}m 0 0", 2000, 3500), IsEmpty());
  EXPECT_THAT(ParseDecodedAssEvent("0,0", 2000, 3500), IsEmpty());
}

void ExpectCue(const TextCue& cue, const nlohmann::json& expected) {
  if (expected.contains("start_s")) {
    EXPECT_EQ(cue.start_ms, expected["start_s"].get<int64_t>() * 1000);
    EXPECT_EQ(cue.end_ms, expected["end_s"].get<int64_t>() * 1000);
  }
  if (expected.contains("text")) {
    const auto text = expected["text"].get<std::string>();
    EXPECT_EQ(cue.text, text.substr(text.find_first_not_of(' ')));
  }
}

using SubtitleCasesTest = SharedFilesTest;

TEST_F(SubtitleCasesTest, MatchTheirExpectedCues) {
  const std::filesystem::path folder = Shared("footage/subtitle-formats");
  // The counts include cues that have no length or no text, which we drop.
  const std::map<std::string, size_t> never_shown = {
      {"webvtt/timings-negative.vtt", 4},
      {"srt/capability_tester.srt", 2},
      {"ass/subtitle_with_attached_images_aegisub.ass", 1}};
  const auto cases = nlohmann::json::parse(ReadFile(folder / "expected.json"));
  ASSERT_FALSE(cases.empty());
  for (const auto& [name, expected] : cases.items()) {
    SCOPED_TRACE(name);
    const std::vector<TextCue> cues = ReadSubtitleFile(folder / name).cues;
    const size_t dropped = never_shown.contains(name) ? never_shown.at(name) : 0;
    ASSERT_EQ(cues.size() + dropped, expected["count"].get<size_t>());
    for (size_t i = 0; expected.contains("cues") && i < cues.size(); ++i) {
      ExpectCue(cues[i], expected["cues"][i]);
    }
    if (expected.contains("same_as")) {
      EXPECT_EQ(cues, ReadSubtitleFile(folder / expected["same_as"].get<std::string>()).cues);
    }
  }
}

}  // namespace
}  // namespace cineloom
