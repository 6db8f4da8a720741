#include "agents/brief.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

namespace cineloom {
namespace {

using testing::ElementsAre;
using Cases = std::vector<std::pair<std::string, std::string>>;

Brief Read(const std::string& text) { return ReadBrief(text, Names()); }

// The search words of each stage, in playing order.
std::string Stages(const std::string& text) {
  std::vector<std::string> stages;
  for (const Stage& stage : Read(text).stages) {
    std::vector<std::string> terms;
    for (const Term& term : Join(stage.parts).terms) terms.push_back(term.text);
    stages.push_back(fmt::to_string(fmt::join(terms, " ")));
  }
  return fmt::to_string(fmt::join(stages, " | "));
}

Keys KeysOf(const std::string& text) {
  return Vocabulary::BuiltIn().KeysOf(Vocabulary::BuiltIn().Words(text));
}

TEST(WordsTest, SpellingsOfOneWordShareAKey) {
  for (const auto& [a, b] : Cases{{"Café’s", "CAFE"},
                                  {"ＡＢＣ１２", "abc 12"},
                                  {"chased", "chasing"},
                                  {"stories", "story"},
                                  {"stopped", "stops"},
                                  {"boxes", "box"},
                                  {"argued", "argues"},
                                  {"thrown", "throws"},
                                  {"forty-two", "042"},
                                  {"四十五", "45"},
                                  {"十二", "twelve"},
                                  {"two hundred six", "206"}}) {
    EXPECT_EQ(KeysOf(a), KeysOf(b)) << a;
  }
}

TEST(WordsTest, DifferentWordsDoNot) {
  for (const auto& [a, b] : Cases{{"hope", "hop"},
                                  {"red", "ring"},
                                  {"marker", "mark"},
                                  {"1.5", "15"},
                                  {"twenty, one", "21"},
                                  {"ten two", "12"},
                                  {"one two", "3"}}) {
    EXPECT_NE(KeysOf(a), KeysOf(b)) << a;
  }
}

TEST(WordsTest, BytesThatAreNotUtf8SeparateWords) {
  EXPECT_THAT(KeysOf("owl\xff\xfe"
                     "fox"),
              ElementsAre("owl", "fox"));
}

TEST(BriefTest, ReadsThePlayingOrder) {
  for (const char* text :
       {"owl, then fox, then elk", "First show the owl. Next the fox, and finally the elk.",
        "owl followed by fox -> elk", "elk after fox after owl", "the owl before the fox; the elk",
        "After the owl, the fox, then the elk", "Before the fox, the owl, then the elk",
        "the fox, and before that the owl, and after that the elk",
        "fox then elk, but first the owl", "End with the elk. Open with the owl, then the fox.",
        "the elk last, the fox, and the owl first", "1. owl 2. fox 3. elk",
        "Please make a video:\n- owl\n- fox\n- elk", "Woodland animals: owl, then fox, then elk",
        "Tell it backwards: first the owl, then the fox, then the elk"}) {
    EXPECT_EQ(Stages(text), "owl | fox | elk") << text;
    EXPECT_EQ(Read(text).order, Brief::Order::kAsStated) << text;
  }
  EXPECT_EQ(Stages("最后是沙漠，先放海洋，再放森林"), "海洋 | 森林 | 沙漠");
  EXPECT_EQ(Read("owl, then fox, in reverse order").order, Brief::Order::kReversed);
}

TEST(BriefTest, OrderWordsCanBeOrdinaryWords) {
  EXPECT_EQ(Stages("the fox runs after him"), "fox runs");
  EXPECT_EQ(Stages("\"first the owl, then the fox\""), "\"first the owl, then the fox\"");
  EXPECT_EQ(Stages("先生说再见"), "先生 再见");
  EXPECT_EQ(Stages("left, then up, then down"), "left | up | down");
}

TEST(BriefTest, ReadsLengths) {
  for (const auto& [text, expected] : Cases{{"owl, 20 seconds", "20 0 0"},
                                            {"a twenty-second cut of the owl", "20 0 0"},
                                            {"owl, about 30s", "30 0 0"},
                                            {"half a minute of the owl", "30 0 0"},
                                            {"owl, a minute and a half", "90 0 0"},
                                            {"owl, 1 minute and 5 seconds", "65 0 0"},
                                            {"owl. It should last 1:10", "70 0 0"},
                                            {"owl, keep it under 7.5 sec", "0 0 7.5"},
                                            {"owl, 9 seconds or less", "0 0 9"},
                                            {"owl, not over 9 seconds", "0 0 9"},
                                            {"owl, at least 2 min", "0 120 0"},
                                            {"owl, between 10 and 20 seconds", "0 10 20"},
                                            {"owl，四十五秒左右", "45 0 0"},
                                            {"owl，一分半以内", "0 0 90"}}) {
    const Length length = Read(text).length;
    EXPECT_EQ(fmt::format("{} {} {}", length.target.value_or(0), length.min.value_or(0),
                          length.max.value_or(0)),
              expected)
        << text;
    EXPECT_EQ(Stages(text), "owl") << text;
  }
}

TEST(BriefTest, KeepsOperationsOutOfTheSearch) {
  const std::string text =
      "the owl in slow motion, then the fox with sad piano music; add a title \"Night\", 9:16";
  EXPECT_EQ(Stages(text), "owl | fox");
  EXPECT_THAT(Read(text).operations,
              ElementsAre("slow motion", "with sad piano music", "add a title \"Night\"", "9:16"));
  EXPECT_EQ(Stages("the line about music, then the shot with the poster"), "music | poster");
}

}  // namespace
}  // namespace cineloom
