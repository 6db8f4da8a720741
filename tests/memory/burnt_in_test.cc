#include "memory/burnt_in.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

struct Place {
  float middle = 0.5F;
  float y = 0.9F;
  float width = 0.3F;
  float height = 0.06F;
};

constexpr Place kUpperRow{.y = 0.84F};

class BurntInTest : public testing::Test {
 protected:
  BurntInTest() {
    Film& film = *memory_.mutable_film();
    film.set_ticks_per_second(1000);
    film.set_duration_ticks(100'000);
    film.set_display_width(1280);
    film.set_display_height(720);
  }

  void See(double start, double end, const std::string& text, Place place = {},
           float score = 0.99F) {
    TextSighting& sighting = *memory_.mutable_observed()->add_text();
    sighting.set_start_ticks(std::llround(start * 1000));
    sighting.set_end_ticks(std::llround(end * 1000));
    sighting.set_x(place.middle - place.width / 2);
    sighting.set_y(place.y);
    sighting.set_width(place.width);
    sighting.set_height(place.height);
    sighting.set_score(score);
    sighting.set_text(text);
  }

  // Lines of 2 s, one every 3 s.
  void SeeDialogue(int count, Place place = {}) {
    for (int i = 0; i < count; ++i)
      See(3 * i, 3 * i + 2, fmt::format("Is that door {}?", i), place);
  }

  void Hear(int start, int end) {
    Speech& speech = *memory_.mutable_observed()->add_speech();
    speech.set_start_ticks(start * int64_t{1000});
    speech.set_end_ticks(end * int64_t{1000});
  }

  std::vector<std::string> Cues() const {
    std::vector<std::string> cues;
    for (const BurntInTrack& track : MergeBurntInText(memory_)) {
      for (const Cue& cue : track.cues)
        cues.push_back(fmt::format("{}-{} {}", cue.start_ticks(), cue.end_ticks(), cue.text()));
    }
    return cues;
  }

  std::vector<std::string> Languages() const {
    std::vector<std::string> languages;
    for (const BurntInTrack& track : MergeBurntInText(memory_)) languages.push_back(track.language);
    return languages;
  }

  Memory memory_;
};

TEST_F(BurntInTest, GivesNoTrackWithoutText) { EXPECT_THAT(MergeBurntInText(memory_), IsEmpty()); }

TEST_F(BurntInTest, JoinsSightingsAcrossSeamsAndMisreadings) {
  See(1, 2.6, "We have to go.");
  See(2, 2.4, "Wehave tolgo.", {}, 0.9F);
  See(2.5, 4, "We have to go.");
  EXPECT_THAT(Cues(), ElementsAre("1000-4000 We have to go."));
}

TEST_F(BurntInTest, KeepsApartLinesThatRepeatOrDifferInOneCharacter) {
  See(1, 2, "我不知道你在哪");
  See(2, 3, "我不知道他在哪");
  See(4, 5, "我不知道他在哪");
  EXPECT_THAT(Cues(), ElementsAre("1000-2000 我不知道你在哪", "2000-3000 我不知道他在哪",
                                  "4000-5000 我不知道他在哪"));
}

TEST_F(BurntInTest, JoinsRowsAndPiecesInReadingOrder) {
  See(1, 3, "- No.", {.middle = 0.58F, .width = 0.1F});
  See(1, 3, "- Yes.", {.middle = 0.42F, .width = 0.1F});
  See(1.04, 3, "Are you coming?", kUpperRow);
  See(4, 6, "我们走吧");
  See(4, 6, "天快黑了", kUpperRow);
  EXPECT_THAT(Cues(),
              ElementsAre("1000-3000 Are you coming? - Yes. - No.", "4000-6000 天快黑了我们走吧"));
}

TEST_F(BurntInTest, MendsDotsAndTheWordI) {
  See(1, 3, "..l'm sure l saw l'avion.…");
  EXPECT_THAT(Cues(), ElementsAre("1000-3000 ...I'm sure I saw l'avion..."));
}

TEST_F(BurntInTest, GivesEachScriptOfBilingualSubtitlesATrack) {
  See(1, 3, "Alexander, 你好", kUpperRow);
  See(1, 3, "How are you, Alexander?", {.height = 0.04F});
  See(4, 6, "这是什么", kUpperRow);
  See(4, 6, "What is this?", {.height = 0.04F});
  EXPECT_THAT(Languages(), ElementsAre("zh", "en"));
  EXPECT_THAT(Cues(), ElementsAre("1000-3000 Alexander, 你好", "4000-6000 这是什么",
                                  "1000-3000 How are you, Alexander?", "4000-6000 What is this?"));
}

TEST_F(BurntInTest, PartsTwoLanguagesOfOneScriptButNotTwoRowsOfOneLanguage) {
  See(1, 3, "Vous n'êtes pas pour nous.", kUpperRow);
  See(1, 3, "Sie sind nicht das, was wir suchen.");
  EXPECT_THAT(Languages(), ElementsAre("fr", "de"));
  memory_.clear_observed();
  See(1, 3, "What have you done", kUpperRow);
  See(1, 3, "with the key that you took?");
  EXPECT_THAT(Languages(), ElementsAre("en"));
}

TEST_F(BurntInTest, KeepsALoneEnglishLineInAChineseTrack) {
  See(1, 2, "你好");
  See(3, 4, "OK!");
  See(5, 6, "再见");
  EXPECT_THAT(Languages(), ElementsAre("zh"));
  EXPECT_THAT(Cues(), SizeIs(3));
}

TEST_F(BurntInTest, LeavesOutAWatermarkInTheBandEvenInFragments) {
  SeeDialogue(3);
  See(0, 40, "电影天地出品", kUpperRow);
  See(50, 52, "电影天地出品", kUpperRow);
  See(60, 61, "天地出品", kUpperRow);
  EXPECT_THAT(Cues(), SizeIs(3));
}

TEST_F(BurntInTest, CutsOffALogoThatWasReadWithARow) {
  See(0, 30, "TV 7", {.middle = 0.06F, .width = 0.08F});
  See(0, 30, "Live", {.middle = 0.94F, .width = 0.08F});
  See(1, 3, "TV7 ...and so we left.", {.middle = 0.45F, .width = 0.86F});
  See(4, 6, "Where do you live? Live", {.middle = 0.55F, .width = 0.86F});
  EXPECT_THAT(Cues(), ElementsAre("1000-3000 ...and so we left.", "4000-6000 Where do you live?"));
}

TEST_F(BurntInTest, KeepsApartLinesThatOverlapByAFrameAtASeam) {
  See(1, 3.04, "Who is there?");
  See(3, 5, "Only me.");
  EXPECT_THAT(Cues(), SizeIs(2));
}

TEST_F(BurntInTest, LeavesOutAWatermarkThatFillsAShortFilm) {
  memory_.mutable_film()->set_duration_ticks(5000);
  See(0, 5, "made with love", kUpperRow);
  See(1, 3, "Hello.");
  EXPECT_THAT(Cues(), ElementsAre("1000-3000 Hello."));
}

TEST_F(BurntInTest, KeepsAShortLineThatIsOftenSaid) {
  for (int i = 0; i < 12; ++i) See(8 * i, 8 * i + 1, "Yes.");
  EXPECT_THAT(Cues(), SizeIs(12));
}

TEST_F(BurntInTest, LeavesOutClocksButNotTalkOfTheTime) {
  for (int i = 0; i < 9; ++i) See(i, i + 1, fmt::format("12:30:0{}", i));
  See(20, 22, "At 12:30.");
  EXPECT_THAT(Cues(), ElementsAre("20000-22000 At 12:30."));
}

TEST_F(BurntInTest, LeavesOutTitlesSignsAndCaptionsAmongSubtitles) {
  SeeDialogue(4);
  See(3, 5, "Ten years later.", {.y = 0.45F});
  See(20, 23, "Look out!", {.y = 0.7F, .height = 0.25F});
  See(30, 32, "No entry", {.middle = 0.2F});
  See(40, 43, "Jane Doe", {.y = 0.8F});
  EXPECT_THAT(Cues(), SizeIs(4));
}

TEST_F(BurntInTest, FindsNoSubtitlesInCredits) {
  for (int i = 0; i < 6; ++i) {
    See(3 * i, 3 * i + 2, fmt::format("Jane Doe {}", i));
    See(50, 54, fmt::format("with thanks to number {}", i),
        {.y = 0.9F - 0.06F * static_cast<float>(i)});
  }
  EXPECT_THAT(Cues(), IsEmpty());
}

TEST_F(BurntInTest, FollowsALineThatMovesToTheTopOrUnderItsSpeaker) {
  SeeDialogue(3);
  See(20, 22, "Up here!", {.y = 0.04F});
  See(30, 32, "Over here!", {.middle = 0.25F});
  EXPECT_THAT(Cues(), SizeIs(5));
}

TEST_F(BurntInTest, AsksMoreOfAnUnusualPlace) {
  SeeDialogue(4, {.y = 0.55F});
  EXPECT_THAT(Cues(), IsEmpty());
  memory_.clear_observed();
  SeeDialogue(6, {.y = 0.55F});
  EXPECT_THAT(Cues(), SizeIs(6));
  Hear(60, 70);
  EXPECT_THAT(Cues(), IsEmpty()) << "the film has speech, but not under this text";
}

TEST_F(BurntInTest, TakesSpeechAsEvidenceForBareCapitals) {
  See(1, 3, "COME HERE");
  See(4, 6, "NOT NOW");
  See(7, 9, "THEN STAY");
  EXPECT_THAT(Cues(), IsEmpty());
  Hear(1, 9);
  EXPECT_THAT(Cues(), SizeIs(3));
}

TEST_F(BurntInTest, FindsSubtitlesThatAreAlignedLeft) {
  for (int i = 0; i < 8; ++i) {
    const float width = 0.2F + 0.02F * static_cast<float>(i);
    See(3 * i, 3 * i + 2, fmt::format("第{}扇门", i), {.middle = 0.1F + width / 2, .width = width});
  }
  EXPECT_THAT(Cues(), SizeIs(8));
}

}  // namespace
}  // namespace cineloom
