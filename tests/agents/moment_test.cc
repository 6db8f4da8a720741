#include <fmt/format.h>
#include <gmock/gmock.h>

#include "agents/built_in_thinker.h"
#include "agents/catalogue.h"
#include "agents/moment_query.h"
#include "agents/planner.h"
#include "agents/test_corpus.h"
#include "schema/job.pb.h"
#include "text/sound.h"

// The search for described moments, by keywords. tests/end_to_end/test_reasoner.py has the models.

namespace cineloom {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TestFilm Orchard() {
  return TestFilm("orchard", {10, 20, 30, 40, 50, 60, 70, 80})
      .Scenes({20, 40, 60, 80})
      .Cast("Marta")
      .Cast("Piet")
      .Description(0, 10, "Marta carries a ladder across the frosty yard.")
      .Description(10, 20, "Piet saws a dead branch off the pear tree.")
      .Description(20, 30, "A cart with empty barrels rolls through the gate.")
      .Description(30, 40, "Marta presses the pears, and juice runs into a barrel.")
      .Description(40, 50, "Wasps swarm around the kitchen door.")
      .Description(50, 60, "Piet counts coins at the kitchen table by candle light.")
      .Description(60, 70, "Snow covers the roof and the bare trees.")
      .Description(70, 80, "Marta locks the gate and walks down the lane.");
}

Plan PlanOn(const std::vector<TestFilm>& films, const std::string& text) {
  const Catalogue catalogue(std::make_shared<TestCorpus>(films));
  Instruction instruction;
  instruction.set_text(text);
  return MakePlan(catalogue, instruction, *MakeBuiltInThinker(catalogue, {}));
}

std::vector<int> ShotsFor(const std::string& text) {
  const Plan plan = PlanOn({Orchard()}, text);
  EXPECT_EQ(plan.refusal, std::nullopt);
  std::vector<int> shots;
  shots.reserve(plan.timeline.clips.size());
  for (const Clip& clip : plan.timeline.clips) shots.push_back(clip.shot);
  return shots;
}

std::vector<std::string> StagesOf(const std::string& text) {
  Names names;
  names.Add("orchard", Orchard().memory());
  std::vector<std::string> stages;
  for (const Stage& stage : ReadBrief(text, names).stages)
    stages.push_back(Join(stage.parts).text + (stage.limit.empty() ? "" : " | " + stage.limit));
  return stages;
}

TEST(MomentTest, FindsADescriptionThatHasOnlySomeOfTheWords) {
  EXPECT_THAT(ShotsFor("Piet anxiously counts his meagre coins by candle light"), ElementsAre(5));
}

TEST(MomentTest, ConfirmsTheStoryAndThenTheEvent) {
  std::vector<MessageKind> levels;
  for (const AgentMessage& message :
       PlanOn({Orchard()}, "Piet anxiously counts his meagre coins by candle light").history) {
    if (message.sender == Agent::kOrchestrator) levels.push_back(message.kind);
  }
  EXPECT_THAT(levels, ElementsAre(MessageKind::kStory, MessageKind::kEvents, MessageKind::kFound));
}

TEST(MomentTest, NamesWhatIsMissing) {
  const auto refusal = [](const std::string& text) {
    return PlanOn({Orchard()}, text).refusal.value_or("compiled");
  };
  EXPECT_THAT(refusal("Marta and Uncle Bartholomew pressing the pears until juice runs"),
              AllOf(HasSubstr("Uncle Bartholomew"), HasSubstr("Marta, Piet")));
  EXPECT_THAT(
      refusal("From Winter Harvest Tales, a cart with empty barrels rolls through the gate"),
      HasSubstr("Winter Harvest Tales"));
  EXPECT_THAT(refusal("Piet presses the pears and the juice runs into a barrel below"),
              AllOf(HasSubstr("has Marta, not Piet"), HasSubstr("Marta presses the pears")));
  EXPECT_THAT(refusal("astronauts repair a broken antenna outside their capsule"),
              HasSubstr("nothing in orchard"));
}

TEST(MomentTest, AnArcRunsFromACharactersFirstSceneToTheirLast) {
  EXPECT_THAT(ShotsFor("Marta's story"), ElementsAre(0, 3, 7));
  EXPECT_THAT(ShotsFor("Trace Marta's journey"), ElementsAre(0, 3, 7));
}

TEST(MomentTest, ACauseThatIsNotDescribedIsWhatLeadsUpToTheOutcome) {
  EXPECT_THAT(ShotsFor("The snow, then what led to it"), ElementsAre(6, 3, 4, 5));
  EXPECT_THAT(PlanOn({Orchard()}, "The ladder, then what caused it").refusal.value_or(""),
              HasSubstr("no earlier footage"));
}

TEST(MomentTest, ASummaryHasAWholeMomentFromEachScene) {
  EXPECT_THAT(ShotsFor("Summarise the film orchard"), ElementsAre(0, 2, 4, 6));
}

TEST(MomentTest, AReversalThatIsAnnouncedMayBeSpelledOutEitherWay) {
  EXPECT_THAT(ShotsFor("In reverse order: the ladder, then the wasps, then the snow"),
              ElementsAre(6, 4, 0));
  EXPECT_THAT(ShotsFor("In reverse order: the snow, then the wasps, then the ladder"),
              ElementsAre(6, 4, 0));
}

TEST(MomentTest, TellsTheStorysOrderWordsFromTheEdits) {
  EXPECT_THAT(StagesOf("the snow after the wasps"), ElementsAre("the wasps", "the snow"));
  EXPECT_THAT(StagesOf("Piet sawing the dead branch before it falls"),
              ElementsAre("Piet sawing the dead branch | falls"));
  EXPECT_THAT(StagesOf("Marta pressing pears. Stop before the wasps come."),
              ElementsAre("Marta pressing pears | the wasps come"));
  EXPECT_THAT(StagesOf("Marta leaves without paying"), ElementsAre("Marta leaves without paying"));
  EXPECT_THAT(StagesOf("Open on the snow, flash back to the day he first saws"),
              ElementsAre("the snow", "flash back to the day he first saws"));
  EXPECT_THAT(StagesOf("The snow, dissolve to the wasps"), ElementsAre("The snow", "the wasps"));
  EXPECT_THAT(StagesOf("她叫他不要再锯树枝，最后还是锯了"),
              ElementsAre("她叫他不要再锯树枝，最后还是锯了"));
  EXPECT_THAT(StagesOf("Three chores: sawing wood, pressing pears and filling barrels, locking up"),
              ElementsAre("sawing wood", "pressing pears and filling barrels", "locking up"));
}

TEST(MomentTest, AForeignNameSoundsTheSameInIdeographs) {
  for (const auto& [latin, ideographs] :
       {std::pair("Martina", "玛蒂娜"), {"Brandon", "布兰登"}, {"Frederica", "弗雷德丽卡"}})
    EXPECT_EQ(SoundOfName(latin), SoundOfName(ideographs)) << latin;
  EXPECT_NE(SoundOfName("Martina"), SoundOfName("布兰登"));
}

}  // namespace
}  // namespace cineloom
