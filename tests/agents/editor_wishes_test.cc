#include "agents/editor_wishes.h"

#include <gmock/gmock.h>

namespace cineloom {
namespace {

EditorWishes WishesOf(const std::string& words) { return ReadWishes(words, {words}); }

TEST(EditorWishesTest, ATitleIsTakenAsTyped) {
  for (const auto& [words, title] : std::vector<std::pair<std::string, std::string>>{
           {R"(title it 'No music: 5% {a} \N "b"', please)", R"(No music: 5% {a} \N "b")"},
           {R"(titled "He said "go" twice")", R"(He said "go" twice)"},
           {"call it 'The girls' day isn't over'", "The girls' day isn't over"},
           {"title it 'Herons' and add chapter cards 'One'", "Herons"},
           {"call it Salt and Pepper, with wipes", "Salt and Pepper"},
           {"用“潮汐，之后”作标题", "潮汐，之后"},
           {"标题为《潮汐》", "潮汐"}}) {
    const EditorWishes wishes = WishesOf(words);
    EXPECT_EQ(wishes.dressing.title, title);
    EXPECT_EQ(wishes.music.wanted, std::nullopt) << words;
    EXPECT_THAT(wishes.warnings, testing::IsEmpty()) << words;
  }
  EXPECT_EQ(ReadWishes("The quay. Title it “5%  Off”.", {"title '5% off'"}).dressing.title,
            "5%  Off");
}

TEST(EditorWishesTest, ReadsToolsAndTheirNegations) {
  for (const char* words :
       {"no music or cover, but 1.5 s wipes", "不要音乐和封面，加1.5秒的划像转场",
        "do not add music and with 1.5 second wipes"}) {
    const EditorWishes wishes = WishesOf(words);
    EXPECT_EQ(wishes.music.wanted, false) << words;
    EXPECT_FALSE(wishes.dressing.cover.opens) << words;
    EXPECT_EQ(wishes.transition, Transition::Style::kWipe) << words;
    EXPECT_EQ(wishes.transition_length.ticks, 1500) << words;
    EXPECT_THAT(wishes.warnings, testing::IsEmpty()) << words;
  }
  const EditorWishes wishes = WishesOf("配上悲伤的音乐，加封面和字幕，淡入淡出，720p 23.976 fps");
  EXPECT_THAT(wishes.music.words, testing::ElementsAre("悲伤"));
  EXPECT_TRUE(wishes.dressing.cover.opens);
  EXPECT_EQ(wishes.dressing.subtitles, Dressing::Subtitles::kBurnt);
  EXPECT_EQ(wishes.dressing.fade_out, kEndFadeLength);
  EXPECT_EQ(wishes.dressing.output, (VideoFormat{1280, 720, Rational{24000, 1001}}));
}

TEST(EditorWishesTest, TellsFadesBetweenFromThoseAtTheEnds) {
  EXPECT_EQ(WishesOf("fade to black between scenes").transition, Transition::Style::kFade);
  EXPECT_EQ(WishesOf("fade to black between scenes").dressing.fade_out, kNoTime);
  EXPECT_EQ(WishesOf("fade to black at the end").dressing.fade_out, kEndFadeLength);
  EXPECT_EQ(WishesOf("fade out the music").dressing.fade_out, kNoTime);
}

TEST(EditorWishesTest, NamesWhatItCannotDo) {
  using testing::HasSubstr;
  EXPECT_THAT(WishesOf("add a purple title and slow motion").warnings,
              testing::ElementsAre(HasSubstr("\"slow motion\" was not"), HasSubstr("\"purple\"")));
  EXPECT_THAT(WishesOf("add lens flares").warnings, testing::ElementsAre(HasSubstr("no tool")));
}

}  // namespace
}  // namespace cineloom
