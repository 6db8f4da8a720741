#include "agents/planner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <future>

#include "agents/built_in_thinker.h"
#include "agents/catalogue.h"
#include "agents/test_corpus.h"
#include "schema/job.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Strings = std::vector<std::string>;

TestFilm Harbour() {
  return TestFilm("harbour", {6, 22, 24, 28, 32, 40, 50})
      .Title("The Cold Harbour")
      .Scenes({6, 28, 40, 50})
      .Dissolve(6, 39.6, 40.4)
      .Cast("Ines", {"the skipper", "伊内丝"})
      .Cast("Oskar")
      .Description(0, 6, "Gulls circle over the quay.")
      .Line(4, 5.6, "You are late, Oskar.", 0)
      .Line(6, 9, "The tide kept me.", 1)
      .Line(9, 12, "You never mended the anchor chain!", 0)
      .Line(12.4, 15, "It is not my job.", 1)
      .Line(15, 18, "Whose is it?", 0)
      .Line(18, 20, "Yours!", 1)
      .Line(20, 23, "I have been hauling nets...", 1)
      .Line(23, 24, "...since dawn.", 1)
      .Line(24.4, 27, "Enough.", 0)
      .Line(33, 36, "The anchor is holding.", 0)
      .Description(40, 50, "Ines lights a lantern in the fog.")
      .Chinese(9, 12, "你从来没有修理锚链！")
      .Chinese(20, 23, "我一直在拉渔网");
}

TestFilm Desert() {
  return TestFilm("desert", {5, 10}).Cast("Rafi").Line(1, 4, "The camel is thirsty.", 0);
}

// One shot of two seconds for each label. The cues are a little late, as real ones may be.
TestFilm Labelled(const Strings& labels) {
  std::vector<double> cuts;
  while (cuts.size() < labels.size()) cuts.push_back(2.0 * static_cast<double>(cuts.size() + 1));
  TestFilm film("labelled", cuts);
  for (size_t i = 0; i < labels.size(); ++i) film.Line(cuts[i] - 1.95, cuts[i] + 0.05, labels[i]);
  return film;
}

Plan PlanIn(const Catalogue& catalogue, const std::string& text, const Strings& sources = {}) {
  Instruction instruction;
  instruction.set_text(text);
  instruction.mutable_sources()->Assign(sources.begin(), sources.end());
  return MakePlan(catalogue, instruction, *MakeBuiltInThinker(catalogue, {}));
}

// Also checks what holds for every plan.
Plan Make(const std::string& text, const std::vector<TestFilm>& films = {Harbour()},
          const Strings& sources = {}) {
  const auto corpus = std::make_shared<TestCorpus>(films);
  Plan plan = PlanIn(Catalogue(corpus), text, sources);
  EXPECT_EQ(plan.timeline.clips.empty(), plan.refusal.has_value()) << text;
  for (const Clip& clip : plan.timeline.clips) {
    const Shot& shot = corpus->Recall(clip.film)->shots(clip.shot);
    EXPECT_TRUE(shot.start_ticks() <= clip.start.ticks && clip.start.ticks < clip.end.ticks &&
                clip.end.ticks <= shot.end_ticks())
        << text;
    EXPECT_EQ(clip.start.ticks % TestFilm::kFrameTicks + clip.end.ticks % TestFilm::kFrameTicks, 0)
        << text;
    EXPECT_EQ(plan.timeline.fingerprints[clip.film], "print of " + clip.film);
  }
  return plan;
}

// The unbroken stretches that a plan shows, as "6-24 33-36"; or its refusal.
std::string Shown(const Plan& plan) {
  Strings spans;
  const std::vector<Clip>& clips = plan.timeline.clips;
  for (size_t i = 0; i < clips.size(); ++i) {
    const double start = clips[i].start.Seconds();
    while (i + 1 < clips.size() && clips[i + 1].start == clips[i].end) ++i;
    spans.push_back(fmt::format("{:g}-{:g}", start, clips[i].end.Seconds()));
  }
  return plan.refusal.value_or(fmt::to_string(fmt::join(spans, " ")));
}

std::vector<int> Shots(const Plan& plan) {
  std::vector<int> shots;
  shots.reserve(plan.timeline.clips.size());
  for (const Clip& clip : plan.timeline.clips) shots.push_back(clip.shot);
  return shots;
}

TEST(PlannerTest, ShowsAnExchangeWholeAndALineWithHandles) {
  const Plan plan = Make("The line about the anchor holding, then the argument about the chain");
  EXPECT_EQ(Shown(plan), "32.76-36.24 6-24");
  EXPECT_THAT(plan.warnings, IsEmpty());
  const Clip& clip = plan.timeline.clips.at(1);
  EXPECT_EQ(clip.id, "c2");
  EXPECT_EQ(clip.stage, "the argument about the chain");
  EXPECT_EQ(clip.evidence, "Ines at 0:09.000: \"You never mended the anchor chain!\"");
}

TEST(PlannerTest, SearchesDescriptionsTranslationsAndSpeakers) {
  EXPECT_EQ(Shown(Make("a gull circling")), "0-6");
  EXPECT_EQ(Shown(Make("伊内丝说修理锚链的那句台词")), "9-12.4");
  EXPECT_EQ(Shown(Make("everything Oskar says")), "6-9 12-15 18-24");
  EXPECT_EQ(Shown(Make("the skipper's last line about the anchor")), "32.76-36.24");
  EXPECT_EQ(Shown(Make("the line \"hauling nets since dawn\"")), "20-24");
}

TEST(PlannerTest, ASpeechIsItsSpeakersWholeTurn) {
  TestFilm film("talk", {10, 20, 30, 40, 50, 60});
  film.Cast("Ann").Cast("Bo").Line(0, 4, "Go on.", 1);
  for (int start = 4; start < 52; start += 4) {
    film.Line(start, start + 4, start == 12 ? "Comets are very old." : "And so on.", 0);
  }
  film.Line(52, 56, "Thank you.", 1);
  EXPECT_EQ(Shown(Make("Ann's speech about comets", {film})), "4-52");
}

TEST(PlannerTest, KeepsClearOfDissolvesUnlessBothSidesAreShown) {
  EXPECT_EQ(Shown(Make("the lantern")), "40.4-50");
  EXPECT_EQ(Shown(Make("shot 7, then shot 6")), "40.4-50 32-39.6");
  EXPECT_EQ(Shown(Make("the whole film")), "0-50");
}

TEST(PlannerTest, RepeatsFootageOnlyWhenAsked) {
  EXPECT_EQ(Shown(Make("the job, then the tide")), "12.16-24 6-12.16");
  EXPECT_EQ(Shown(Make("the gulls, then the gulls again")), "0-6 0-6");
}

TEST(PlannerTest, LeavesOutWhatIsExcluded) {
  EXPECT_EQ(Shown(Make("all shots except the first, 3 and the lantern")), "6-22 24-39.6");
  EXPECT_EQ(Shown(Make("the argument about the chain, without the tide")), "9-24");
  EXPECT_EQ(Shown(Make("a line about the anchor, without holding")), "9-12.4");
  EXPECT_THAT(Make("the gulls, no whales").warnings, ElementsAre(HasSubstr("whales")));
  EXPECT_THAT(Shown(Make("the gulls, without the quay")), HasSubstr("left out"));
}

TEST(PlannerTest, PositionsNeedNoText) {
  const TestFilm silent("silent", {2, 5, 9, 14});
  for (const auto& [text, shown] : std::vector<std::pair<std::string, std::string>>{
           {"shots 3, 1, 4", "5-9 0-2 9-14"},
           {"all shots in reverse order", "9-14 5-9 2-5 0-2"},
           {"the last shot, then shots 1 to 2", "9-14 0-5"},
           {"every other shot", "0-2 5-9"},
           {"the first 3 seconds", "0-3"},
           {"the last second of each shot", "1-2 4-5 8-9 13-14"},
           {"from 0:04 to 0:10", "4-10"},
           {"第三个镜头，然后第1个镜头", "5-9 0-2"},
           {"shot 5", "silent has no shot 5: its shots are numbered from 1 to 4"}}) {
    EXPECT_EQ(Shown(Make(text, {silent})), shown) << text;
  }
}

TEST(PlannerTest, AChainOfSixtyLabelsSelectsExactlyTheirShots) {
  for (const char* word : {"shot", "number", "marker"}) {
    // Neither the labels nor the chain are in the film's order.
    Strings labels;
    Strings chain;
    std::vector<int> expected;
    for (int i = 0; i < 60; ++i) labels.push_back(fmt::format("{} {}", word, i * 7 % 60));
    for (int i = 0; i < 60; ++i) chain.push_back(labels[expected.emplace_back(i * 13 % 60)]);
    const Plan plan = Make(fmt::to_string(fmt::join(chain, ", then ")), {Labelled(labels)});
    EXPECT_EQ(Shots(plan), expected) << word;
    EXPECT_EQ(plan.timeline.Seconds(), 120);
    EXPECT_TRUE(Make(fmt::format("{} 60", word), {Labelled(labels)}).refusal) << word;
  }
}

TEST(PlannerTest, LabelsThatShareWordsAreToldApart) {
  const TestFilm film = Labelled(
      {"dark red", "red", "blue square", "shot twenty-one", "shot twenty", "marker B", "marker A"});
  EXPECT_THAT(Shots(Make("red, dark red and marker A", {film})), ElementsAre(1, 0, 6));
  EXPECT_THAT(Shots(Make("shot 20, then shot twenty one", {film})), ElementsAre(4, 3));
  EXPECT_TRUE(Make("the red square", {film}).refusal);
  EXPECT_TRUE(Make("red, blue and green", {film}).refusal);
}

TEST(PlannerTest, MeetsATargetWithoutFlashFrames) {
  for (int seconds = 2; seconds <= 33; ++seconds) {
    const Plan plan = Make(
        fmt::format("the argument about the chain, then the line about holding, {} s", seconds));
    // The talk has few pauses to cut in.
    EXPECT_NEAR(plan.timeline.Seconds(), seconds, std::min(2.0, seconds / 4.0) + 1e-9);
    EXPECT_EQ(plan.warnings.empty(), seconds > 4) << seconds;
    EXPECT_THAT(plan.timeline.clips.front().stage, HasSubstr("chain"));
    EXPECT_THAT(plan.timeline.clips.back().stage, HasSubstr("holding"));
    for (const Clip& clip : plan.timeline.clips)
      EXPECT_GE(clip.Length().Seconds(), 0.48) << seconds;
  }
}

TEST(PlannerTest, MeetsATargetExactlyWhereNobodySpeaks) {
  for (int seconds = 1; seconds <= 9; ++seconds) {
    EXPECT_NEAR(Make(fmt::format("the lantern, {} s", seconds)).timeline.Seconds(), seconds, 1e-9);
  }
}

TEST(PlannerTest, NeverExceedsAMaximum) {
  for (int tenths = 3; tenths < 300; tenths += 7) {
    const double most = tenths / 10.0;
    const Plan plan = Make(fmt::format("gulls, then nets, then lantern, at most {} seconds", most));
    EXPECT_LE(plan.timeline.Seconds(), most + 1e-9);
    EXPECT_GE(plan.timeline.clips.size(), 3);
  }
  EXPECT_THAT(ErrorFrom([] { Make("gulls, then lantern, under 0.05 s"); }), HasSubstr("more time"));
}

TEST(PlannerTest, TrimsAtTheEndsOfLinesAndWidensWithinTheScene) {
  EXPECT_EQ(Shown(Make("the argument about the chain, at most 10 seconds")), "6-15");
  const Plan plan = Make("the line about holding, at least 30 seconds");
  EXPECT_EQ(Shown(plan), "28-39.6");
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("only 11.60 s")));
  EXPECT_EQ(Shown(Make("2 seconds of the lantern, then 4 seconds of the gulls")), "40.4-42.4 0-4");
}

TEST(PlannerTest, RefusesWhatIsNotThere) {
  EXPECT_THAT(Shown(Make("the gulls, then the kraken eats the anchor")),
              AllOf(HasSubstr("\"kraken\", \"eats\""), HasSubstr("The anchor is holding")));
  for (const char* text : {"the anchor party", "\"the chain anchor\"",
                           "Oskar's line about the anchor", "Nadia mends the anchor chain"}) {
    EXPECT_TRUE(Make(text).refusal) << text;
  }
  EXPECT_THAT(Make("she mended the rusty anchor chain").warnings,
              ElementsAre(HasSubstr("\"rusty\"")));
}

TEST(PlannerTest, SourcesNarrowTheFilms) {
  const std::vector<TestFilm> both = {Harbour(), Desert()};
  EXPECT_EQ(Make("the camel, then the gulls", both).timeline.fingerprints.size(), 2);
  EXPECT_EQ(Shown(Make("the last shot from desert, then shot 1 of \"The Cold Harbour\"", both)),
            "5-10 0-6");
  EXPECT_TRUE(Make("In The Cold Harbour, the gulls, then the camel", both).refusal);
  EXPECT_TRUE(Make("the camel", both, {"the cold harbour"}).refusal);
  EXPECT_THAT(Shown(Make("the camel", both, {"jungle"})), HasSubstr("\"jungle\" is not among"));
  EXPECT_EQ(Shown(Make("Rafi and the gulls", both, {"harbour"})),
            "Rafi is a character of desert, not of harbour");
}

TEST(PlannerTest, AFilmHoldsForAWholeListOfShots) {
  const std::vector<TestFilm> both = {TestFilm("long", {2, 5, 9}), Desert()};
  EXPECT_EQ(Shown(Make("shot 2 of desert, then shots 3, 1 of long", both)), "5-10 5-9 0-2");
  EXPECT_EQ(Shown(Make("desert shots 2 and 1, then the last shot of long", both)), "5-10 0-9");
}

TEST(PlannerTest, ReadsPartsSidesRepeatsAndLengthsOfStages) {
  for (const auto& [text, shown] : std::vector<std::pair<std::string, std::string>>{
           {"the lantern (2 seconds), then the gulls (4 seconds)", "40.4-42.4 0-4"},
           {"The lantern, 2 seconds. The gulls, 4 seconds.", "40.4-42.4 0-4"},
           {"the second half of the film", "25-50"},
           {"the last fifth of the film", "40-50"},
           {"the first half of the gulls", "0-3"},
           {"everything after 0:30", "30-50"},
           {"everything after the gulls", "6-50"},
           {"the shot after the gulls", "6-22"},
           {"the film up to the line about the tide", "0-6"},
           {"the gulls, three times", "0-6 0-6 0-6"},
           {"shot 1 twice", "0-6 0-6"},
           {"the lantern, but put the gulls before it", "0-6 40.4-50"},
           {"the lantern and the gulls, in the order they happen", "0-6 40.4-50"},
           {"Oskar's lines", "6-9 12-15 18-24"},
           {"the last line", "32.76-36.24"},
           {"all the dialogue", "3.76-27.24 32.76-36.24"},
           {"skip the first 10 seconds", "10-50"},
           {"everything except the argument about the chain", "0-6 24-50"}}) {
    EXPECT_EQ(Shown(Make(text)), shown) << text;
  }
  EXPECT_THAT(ErrorFrom([] { Make("all shots, 99999999999 times"); }), HasSubstr("fewer"));
  EXPECT_THAT(Shown(Make("everything before the gulls")), HasSubstr("nothing before"));
  EXPECT_THAT(ErrorFrom([] { Make("the gulls, at most 2 s, at least 3 s"); }), HasSubstr("length"));
}

TEST(PlannerTest, TakesFromEveryFilmThatIsMeant) {
  const std::vector<TestFilm> both = {Harbour(), Desert()};
  EXPECT_NEAR(Make("five seconds from each film", both).timeline.Seconds(), 10, 0.5);
  EXPECT_EQ(Shown(Make("shot 1 of harbour and desert", both)), "0-6 0-5");
}

TEST(PlannerTest, ACueSomeWayOffIsNoPartOfAMatch) {
  TestFilm film("yard", {10, 20, 30});
  film.Cast("Ann")
      .Cast("Bo")
      .Description(0, 4, "Ann feeds the goat.")
      .Description(14, 18, "Bo paints a fence.");
  EXPECT_TRUE(Make("Ann paints the fence", {film}).refusal);
  EXPECT_EQ(Shown(Make("the fence and the goat", {film})), "10-20 0-10");
}

TEST(PlannerTest, NotKnowingIsAnErrorRatherThanARefusal) {
  EXPECT_THAT(ErrorFrom([] { Make("the owl", {TestFilm("silent", {2})}); }), HasSubstr("NAME.srt"));
  EXPECT_THAT(ErrorFrom([] { Make("骆驼", {Desert()}); }), HasSubstr("language"));
  EXPECT_THAT(ErrorFrom([] { Make("make a nice video"); }), HasSubstr("nothing to search for"));
  EXPECT_THAT(ErrorFrom([] { Make("shot 1", {Harbour(), Desert()}); }), HasSubstr("name the film"));
  EXPECT_THAT(ErrorFrom([] { Make("all that Ann says", {Labelled({"Ann!"}).Cast("Ann")}); }),
              HasSubstr("who speaks"));
}

TEST(PlannerTest, AnUnreadableArchiveFailsOnlyWhatItCouldAnswer) {
  const auto corpus = std::make_shared<TestCorpus>(std::vector{Harbour()});
  corpus->AddUnreadable("torn");
  const Catalogue catalogue(corpus);
  EXPECT_THAT(PlanIn(catalogue, "gulls").warnings, ElementsAre(HasSubstr("damaged")));
  EXPECT_TRUE(PlanIn(catalogue, "whales", {"harbour"}).refusal);
  EXPECT_THAT(ErrorFrom([&] { PlanIn(catalogue, "whales"); }), HasSubstr("damaged"));
}

TEST(PlannerTest, ThreadsShareOneIndexAndAgree) {
  const auto corpus = std::make_shared<TestCorpus>(std::vector{Harbour()});
  const Catalogue catalogue(corpus);
  std::vector<std::future<Plan>> plans(8);
  for (auto& plan : plans) {
    plan = std::async(std::launch::async, [&] { return PlanIn(catalogue, "lantern, then gulls"); });
  }
  for (auto& plan : plans) EXPECT_EQ(Shown(plan.get()), "40.4-50 0-6");
  // Once for its names and once for its words.
  EXPECT_EQ(corpus->recalls(), 2);
}

}  // namespace
}  // namespace cineloom
