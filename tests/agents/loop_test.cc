// The loop and the cutting, driven by a thinker that only follows a script.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "agents/catalogue.h"
#include "agents/director.h"
#include "agents/planner.h"
#include "agents/test_corpus.h"
#include "agents/thinker.h"
#include "schema/job.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Strings = std::vector<std::string>;

Stage StageSaying(const std::string& text) {
  Stage stage;
  stage.parts.emplace_back().text = text;
  return stage;
}

// Finds "3-5" in every film of its scope, at those seconds, and "3-5 in x" only in x. It objects to
// all else.
class SpanThinker : public Thinker {
 public:
  std::string Version() const override { return "spans"; }
  Brief ReadInstruction(const std::string& /*text*/, const Strings& /*films*/,
                        History& /*history*/) override {
    return brief;
  }

  Grounding Ground(const Stage& stage, const Scope& scope, History& history) override {
    const std::string& text = stage.parts[0].text;
    history.Confirm(Level::kStory, "it may be so");
    Grounding grounding;
    scopes.emplace_back();
    for (const FilmIndex* film : scope.films) {
      scopes.back().push_back(film->id());
      const bool elsewhere = text.find(" in ") != std::string::npos && !text.ends_with(film->id());
      if (text[0] > '9' || elsewhere) continue;
      const Span span{film->Ticks(std::stod(text)),
                      film->Ticks(std::stod(text.substr(text.find('-') + 1)))};
      dress(grounding.passages.emplace_back(FrameSpan(*film, span, "because")));
    }
    if (grounding.passages.empty()) grounding.missing = "no " + text;
    grounding.level = Level::kEvents;
    return grounding;
  }

  std::vector<Stage> Revise(const Stage& stage, const Grounding& /*objection*/,
                            History& /*history*/) override {
    ++revisions;
    std::vector<Stage> stages;
    for (const std::string& text : revise(stage.parts[0].text)) stages.push_back(StageSaying(text));
    return stages;
  }

  Brief brief;
  std::function<Strings(const std::string&)> revise = [](const std::string&) { return Strings(); };
  std::function<void(Passage&)> dress = [](Passage&) {};
  std::vector<Strings> scopes;
  int revisions = 0;
};

// Its films may be changed, and may have been listened to.
class HeardCorpus : public TestCorpus {
 public:
  using TestCorpus::TestCorpus;

  std::shared_ptr<const Memory> Recall(const std::string& id) const override {
    auto memory = std::make_shared<Memory>(*TestCorpus::Recall(id));
    if (const auto found = episodes.find(id); found != episodes.end()) {
      memory->mutable_film()->set_series("Show");
      memory->mutable_film()->set_season(found->second.first);
      memory->mutable_film()->set_episode(found->second.second);
    }
    return memory;
  }
  std::vector<std::pair<int64_t, int64_t>> SpeechTicks(const std::string& /*id*/) const override {
    return speech;
  }

  std::map<std::string, std::pair<int, int>> episodes;
  std::vector<std::pair<int64_t, int64_t>> speech;
};

class LoopTest : public testing::Test {
 protected:
  void Use(const std::vector<TestFilm>& films) { corpus = std::make_shared<HeardCorpus>(films); }

  void UseMany(int count) {
    std::vector<TestFilm> films;
    while (std::ssize(films) < count) {
      films.emplace_back(fmt::format("f{:02}", films.size()), std::vector<double>{10});
    }
    films[5].Cast("Ann");
    Use(films);
  }

  // The unbroken stretches that the plan shows, or its refusal. Also checks what holds for all.
  std::string Run(const Strings& stages = {}, const Strings& sources = {}) {
    if (!stages.empty()) thinker.brief.stages.clear();
    for (const std::string& text : stages) thinker.brief.stages.push_back(StageSaying(text));
    Instruction instruction;
    instruction.mutable_sources()->Assign(sources.begin(), sources.end());
    plan = MakePlan(Catalogue(corpus, aids), instruction, thinker);
    std::vector<AgentMessage> stored;
    for (const AgentMessage& message : plan.history) {
      stored.push_back(MessageFromJson(MessageToJson(message)));
      EXPECT_EQ(MessageToJson(stored.back()), MessageToJson(message));
    }
    EXPECT_EQ(Replay(stored), plan.timeline);
    Strings spans;
    const std::vector<Clip>& clips = plan.timeline.clips;
    for (size_t i = 0; i < clips.size(); ++i) {
      const double start = clips[i].start.Seconds();
      while (i + 1 < clips.size() && clips[i + 1].start == clips[i].end) ++i;
      spans.push_back(fmt::format("{:g}-{:g}", start, clips[i].end.Seconds()));
    }
    return plan.refusal.value_or(fmt::to_string(fmt::join(spans, " ")));
  }

  // Each message as "sender kind stage.round".
  Strings Talk() const {
    Strings talk;
    for (const AgentMessage& message : plan.history) {
      const auto json = MessageToJson(message);
      talk.push_back(fmt::format("{} {} {}.{}", json.value("agent", ""), json.value("kind", ""),
                                 message.stage, message.round));
    }
    return talk;
  }

  Strings OfClips(std::string Clip::* field) const {
    Strings values;
    for (const Clip& clip : plan.timeline.clips) values.push_back(clip.*field);
    return values;
  }

  std::shared_ptr<HeardCorpus> corpus =
      std::make_shared<HeardCorpus>(std::vector{TestFilm("yard", {10, 20, 30, 100})
                                                    .Line(2, 8, "Where is the goat?")
                                                    .Description(10, 20, "A goat eats.")
                                                    .Line(19, 21, "There!")});
  Aids aids;
  SpanThinker thinker;
  Plan plan;
};

TEST_F(LoopTest, ARevisionIsGroundedAndNamed) {
  thinker.revise = [](const std::string&) { return Strings{"40-42", "30-32"}; };
  EXPECT_EQ(Run({"owl", "50-52"}), "40-42 30-32 50-52");
  EXPECT_THAT(plan.warnings,
              ElementsAre(R"("owl" was changed to "40-42", "30-32", because no owl)"));
  EXPECT_THAT(
      Talk(),
      ElementsAre("manager brief 0.0", "director blueprint 0.0", "director stage 1.1",
                  "orchestrator story 1.1", "orchestrator missing 1.1", "director revision 1.2",
                  "orchestrator story 1.2", "orchestrator found 1.2", "orchestrator story 1.2",
                  "orchestrator found 1.2", "director stage 2.1", "orchestrator story 2.1",
                  "orchestrator found 2.1", "editor patch 0.1", "verifier ledger 0.1",
                  "manager timeline 0.0"));
  EXPECT_EQ(plan.history[4].level, Level::kEvents);
}

TEST_F(LoopTest, ADirectorWhoConcedesOrNeverAgreesRefusesWithTheFirstObjection) {
  EXPECT_EQ(Run({"30-32", "owl"}), "no owl");
  EXPECT_THAT(Talk(), Contains("director concession 2.1"));
  thinker.revisions = 0;
  thinker.revise = [](const std::string& text) { return Strings{"30-32", text + "s", text}; };
  EXPECT_EQ(Run({"owl", "bat"}), "no owl; no bat");
  EXPECT_EQ(thinker.revisions, kMostRevisionsOfAStage);
  thinker.revise = [](const std::string&) { return Strings(kMostRevisedStages + 1, "30-32"); };
  EXPECT_EQ(Run({"owl"}), "no owl");
}

TEST_F(LoopTest, ARevisionCannotLeaveTheStagesFilms) {
  Use({TestFilm("a", {10}), TestFilm("b", {10})});
  thinker.brief.stages = {StageSaying("owl")};
  thinker.brief.stages[0].films = {"a"};
  thinker.revise = [](const std::string&) { return Strings{"1-2 in b"}; };
  EXPECT_EQ(Run(), "no owl");
}

TEST_F(LoopTest, ErrorsAndInventedFootageAreNoRefusals) {
  thinker.revise = [](const std::string&) -> Strings { throw Error(ErrorKind::kSystem, "down"); };
  EXPECT_EQ(ErrorFrom([&] { Run({"owl"}); }), "down");
  EXPECT_THAT(ErrorFrom([&] { Run({"200-210"}); }), HasSubstr("not in the films"));
}

TEST_F(LoopTest, OfManyFilmsAFewAreSearchedUntilTheyFail) {
  UseMany(20);
  aids.search = [](const SearchQuery&) {
    std::vector<SearchHit> hits(3);
    hits[0].film = hits[2].film = "f12";
    hits[1].film = "f03";
    return hits;
  };
  Run({"1-2 in f03"});
  EXPECT_THAT(thinker.scopes, ElementsAre(Strings{"f12", "f03"}));
  EXPECT_EQ(Run({"1-2 in f19"}), "1-2");
  EXPECT_EQ(thinker.scopes.back().size(), 20);

  thinker.brief.stages = {StageSaying("1-2")};
  thinker.brief.stages[0].parts[0].terms = {{{"ann"}, "Ann", Term::Kind::kCharacter}};
  Run();
  EXPECT_THAT(thinker.scopes.back(), ElementsAre("f05"));

  UseMany(90);
  thinker.brief.exclusions = {StageSaying("0-4").parts[0]};
  thinker.scopes.clear();
  EXPECT_EQ(Run({"2-8 in f03"}), "4-8");
  EXPECT_THAT(Run({"owl"}), AllOf(HasSubstr("no owl"), HasSubstr("all 90 films")));
  EXPECT_THAT(thinker.scopes, testing::Each(testing::SizeIs(2)));
}

TEST_F(LoopTest, AnExactSearchComesBeforeARefusal) {
  UseMany(90);
  aids.search = [](const SearchQuery& query) {
    std::vector<SearchHit> hits(1);
    hits[0].film = query.exact ? "f77" : "f12";
    return hits;
  };
  EXPECT_EQ(Run({"1-2 in f77"}), "1-2");
  EXPECT_THAT(thinker.scopes, ElementsAre(Strings{"f12"}, Strings{"f77"}));
}

TEST_F(LoopTest, AllOfACharacterIsSoughtOnlyWhereTheyAreCast) {
  UseMany(90);
  thinker.brief.stages = {StageSaying("1-2")};
  thinker.brief.stages[0].parts[0].every = true;
  Run();
  EXPECT_EQ(thinker.scopes.back().size(), 90);
  thinker.brief.stages[0].parts[0].terms = {{{"ann"}, "Ann", Term::Kind::kCharacter}};
  Run();
  EXPECT_THAT(thinker.scopes.back(), ElementsAre("f05"));
}

TEST_F(LoopTest, EpisodesPlayInOrderAndOtherFilmsAsNamed) {
  UseMany(6);
  corpus->episodes = {{"f01", {2, 1}}, {"f02", {1, 10}}, {"f03", {1, 2}}};
  const Strings named = {"f05", "f01", "f00", "f02", "f03"};
  Run({"1-2"}, named);
  EXPECT_THAT(OfClips(&Clip::film), ElementsAre("f05", "f03", "f02", "f01", "f00"));
  thinker.brief.order = Brief::Order::kChronological;
  Run({"1-2 in f00", "1-2 in f01", "1-2 in f03", "1-2 in f05"}, named);
  EXPECT_THAT(OfClips(&Clip::film), ElementsAre("f05", "f03", "f01", "f00"));
}

TEST_F(LoopTest, ARepairMovesCutsOutOfSpeechAndFlashes) {
  EXPECT_EQ(Run({"3-9", "12-20"}), "1.88-9 12-21.12");
  EXPECT_THAT(Talk(), Contains("editor patch 0.2"));
  EXPECT_THAT(OfClips(&Clip::id), ElementsAre("c1", "c2", "c3"));
  EXPECT_THAT(plan.warnings, IsEmpty());
  EXPECT_EQ(Run({"25-30.12"}), "25-30");
}

TEST_F(LoopTest, APauseThatWasHeardIsAPlaceToCut) {
  thinker.brief.length.max = 4;
  EXPECT_EQ(Run({"2-8"}), "2-6");
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("c1 is cut while somebody speaks")));
  corpus->speech = {{2200, 5000}, {5400, 7600}};
  Run();
  EXPECT_THAT(plan.timeline.clips.at(0).end.Seconds(), AllOf(testing::Ge(5), testing::Le(5.4)));
  EXPECT_THAT(plan.warnings, IsEmpty());
}

TEST_F(LoopTest, TimeThatALineTakesIsMadeUpElsewhere) {
  thinker.dress = [](Passage& passage) {
    if (passage.span.start > 30000) passage.focus = {42000, 43000};
  };
  thinker.brief.length.target = 9;
  Run({"2-8", "40-48"});
  EXPECT_NEAR(plan.timeline.Seconds(), 9, 0.05);
  const std::vector<Clip>& clips = plan.timeline.clips;
  EXPECT_TRUE(clips[0].start.Seconds() <= 2 && clips[0].end.Seconds() >= 8);
  EXPECT_TRUE(clips[1].start.Seconds() <= 42 && clips[1].end.Seconds() >= 43);
}

TEST_F(LoopTest, TimesThatTheUserGaveStayExact) {
  thinker.brief.stages = {StageSaying("from 3 to 5")};
  thinker.brief.stages[0].parts[0].position = {Position::Unit::kSecond, {}, 1, {3, 5}, {}};
  EXPECT_EQ(Run(), "3-5");
  EXPECT_THAT(plan.warnings, IsEmpty());
}

TEST_F(LoopTest, FootageIsRepeatedOnlyIfAskedOrIfAStageWouldBeLost) {
  EXPECT_EQ(Run({"50-55", "40-60"}), "50-55 40-50 55-60");
  EXPECT_EQ(Run({"50-55", "50-55"}), "50-55 50-55");
  EXPECT_THAT(plan.warnings, IsEmpty());
  EXPECT_EQ(Run({"50-55", "50.0-55"}), "50-55 50-55");
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("c1 and c2 show the same footage")));
  thinker.brief.stages = {StageSaying("40-60"), StageSaying("50-55")};
  thinker.brief.stages[1].again = true;
  EXPECT_EQ(Run(), "40-60 50-55");
}

TEST_F(LoopTest, EachClipCitesWhatIsInItAndLongShotsAreTrimmedToThat) {
  thinker.dress = [](Passage& passage) { passage.citations = {{{35000, 37000}, "a gate shuts"}}; };
  EXPECT_EQ(Run({"0-100"}), "0-45");
  EXPECT_THAT(OfClips(&Clip::evidence),
              ElementsAre("line at 0:02.000: \"Where is the goat?\"; because",
                          "description at 0:10.000: \"A goat eats.\"; because",
                          "line at 0:19.000: \"There!\"; because", "a gate shuts; because"));
}

TEST_F(LoopTest, APaceIsMendedAndWhatCannotBeIsAWarning) {
  thinker.brief.rhythm.max_average_seconds = 2;
  thinker.brief.rhythm.transitions = {"dissolve"};
  thinker.brief.rhythm.bpm = 90;
  EXPECT_EQ(Run({"40-50", "60-70"}), "40-42 60-62");
  EXPECT_EQ(plan.timeline.clips[1].transition.style, Transition::Style::kDissolve);
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("no music")));

  thinker.brief.length.min = 20;
  EXPECT_EQ(Run(), "40-50 60-70");
  EXPECT_THAT(plan.warnings, Contains(HasSubstr("10.00 s on average")));
  EXPECT_THAT(Talk(), Contains("verifier rejection 0.2"));
}

TEST_F(LoopTest, ThousandsOfClipsAreAllMended) {
  constexpr int kStages = 2000;
  std::vector<double> cuts;
  Strings stages;
  for (int i = 0; i < kStages; ++i) {
    cuts.push_back(4.0 * (i + 1));
    stages.push_back(fmt::format("{}-{}", 4 * i, 4 * i + 2));
  }
  TestFilm film("long", cuts);
  for (const double cut : cuts) film.Line(cut - 3, cut - 1.5, "And so on.");
  Use({film});
  Run(stages);
  EXPECT_NEAR(plan.timeline.Seconds(), kStages * 2.6, kStages * 0.05);
  EXPECT_THAT(plan.warnings, IsEmpty());
}

TEST(HistoryTest, ReadsAMessageOfTheFirstRelease) {
  const AgentMessage message = MessageFromJson(
      nlohmann::ordered_json::parse(R"({"agent": "orchestrator", "kind": "found", "text": "x"})"));
  EXPECT_EQ(std::tie(message.sender, message.receiver, message.kind, message.text),
            std::tuple(Agent::kOrchestrator, Agent::kDirector, MessageKind::kFound, "x"));
}

}  // namespace
}  // namespace cineloom
