#include "agents/model_thinker.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "agents/catalogue.h"
#include "agents/planner.h"
#include "agents/test_corpus.h"
#include "llm/config.h"
#include "llm/reply_check.h"
#include "schema/job.pb.h"

namespace cineloom {
namespace {

// Gives one reply to every question of a name, and keeps what it was shown.
class RoteModel : public LanguageModel {
 public:
  RoteModel() { server_.set_context_tokens(32000); }

  const Server& server() const override { return server_; }

  Answer Ask(const Question& question) override {
    asked.push_back(question.name);
    shown += question.parts[0].text;
    const Verdict verdict = JudgeReply({.text = replies.at(question.name)}, question);
    if (!verdict.complaint.empty()) return {Answer::Kind::kUnusable, verdict.complaint};
    return {Answer::Kind::kGiven, verdict.json};
  }

  std::map<std::string, std::string> replies;
  std::vector<std::string> asked;
  std::string shown;

 private:
  Server server_;
};

std::string BriefOfOneStage(std::string_view kind, std::string_view title) {
  return fmt::format(
      R"({{"stages": [{{"what": "the otter", "kind": "{}", "named_titles": ["{}"],
          "likely_titles": [], "people": ["Ida"], "speaker": "", "quotation": "",
          "search": ["otter"], "seconds": 0, "order": "forward", "plays": 1, "footage": "new"}}],
        "order": "as_listed", "exclusions": [], "operations": [],
        "seconds": {{"about": 0, "at_least": 0, "at_most": 0, "each_clip": 0, "each_film": 0}},
        "pace": {{"at_least": 0, "at_most": 0, "trend": "any"}}}})",
      kind, title);
}

std::string FoundInRows(int first, int last) {
  return fmt::format(
      R"({{"finding": "There.", "verdict": "found", "nearest": 0, "nearest_quote": "",
                         "passages":
                         [{{"first": {0}, "last": {1}, "key": {1}, "quote": "otter"}}]}})",
      first, last);
}

// Far too long to be read whole. Shot N has one line, and that of shot 700 is about an otter.
TestFilm Saga() {
  std::vector<double> cuts;
  for (int shot = 1; shot <= 1000; ++shot) cuts.push_back(4.0 * shot);
  TestFilm film("saga", cuts);
  film.Scenes({2000, 4000}).Cast("Ida");
  for (int shot = 0; shot < 1000; ++shot) {
    film.Line(4 * shot + 1, 4 * shot + 3,
              shot == 700 ? "Look, an otter" : "We must row on until we come to the far bank", 0);
  }
  Memory& memory = film.mutable_memory();
  memory.mutable_events(1)->set_summary("EVENT-TOLD");
  memory.mutable_events(1)->set_author(Narration::MODEL);
  for (const Statement::Kind kind : {Statement::SYNOPSIS, Statement::ARC}) {
    Statement& statement = *memory.add_statements();
    statement.set_kind(kind);
    statement.set_character(kind == Statement::ARC ? 0 : -1);
    statement.set_text(Statement::Kind_Name(kind) + "-TOLD");
    statement.set_author(Narration::MODEL);
  }
  return film;
}

class ModelThinkerTest : public testing::Test {
 protected:
  // The search finds shots 100 and 700 of the saga, whatever it is asked.
  Plan PlanOver(const std::vector<TestFilm>& films) {
    Aids aids;
    aids.search = [](const SearchQuery& /*query*/) {
      std::vector<SearchHit> hits;
      for (const int shot : {700, 100}) {
        SearchHit& hit = hits.emplace_back();
        hit.film = "saga";
        hit.text = "a hit";
        hit.start.ticks = hit.end.ticks = (4 * shot + 2) * TestFilm::kTicksPerSecond;
      }
      return hits;
    };
    const Catalogue catalogue(std::make_shared<TestCorpus>(films), aids);
    const Reasoner reasoner = ChooseReasoner({});
    Instruction instruction;
    instruction.set_text("Ida sees the otter");
    return MakePlan(catalogue, instruction,
                    *MakeModelThinker(catalogue, method_, model_, reasoner));
  }

  RoteModel model_;
  Method method_;
};

TEST_F(ModelThinkerTest, ShowsTheStoryAndEventsUnlessTheMethodHasShotsOnly) {
  model_.replies = {
      {"brief", BriefOfOneStage("moment", "saga")},
      {"outline", R"({"story": "Late.", "parts": [1], "search": []})"},
      {"footage", R"({"finding": "No.", "verdict": "not_here", "passages": [], "nearest": 0,
                      "nearest_quote": ""})"},
      {"revise", R"({"reason": "No.", "stages": []})"}};
  PlanOver({Saga()});
  for (const char* told : {"EVENT-TOLD", "SYNOPSIS-TOLD", "ARC-TOLD"})
    EXPECT_THAT(model_.shown, testing::HasSubstr(told));

  model_.shown.clear();
  method_.set_shots_only(true);
  PlanOver({Saga()});
  EXPECT_THAT(model_.shown, testing::Not(testing::HasSubstr("-TOLD")));
  EXPECT_THAT(model_.shown, testing::HasSubstr("Look, an otter"));
}

TEST_F(ModelThinkerTest, ALongStoryKeepsItsEnding) {
  TestFilm film = Saga();
  std::string story = "They set out.";
  for (int day = 0; day < 400; ++day) story += " They row on.";
  film.mutable_memory().mutable_statements(0)->set_text(story + " They land.");
  model_.replies = {{"brief", BriefOfOneStage("lines_of", "saga")}};
  PlanOver({film});
  for (const char* part : {"\"They set out.", "row on. … They row", "They land.\""})
    EXPECT_THAT(model_.shown, testing::HasSubstr(part));
}

TEST_F(ModelThinkerTest, RetrieveAndRankAsksOnceAndPlaysInTheModelsOrder) {
  method_.set_planning(Method::RETRIEVE_AND_RANK);
  model_.replies = {{"rank", R"({"reason": "Both.", "clips": [2, 1]})"}};
  const Plan plan = PlanOver({Saga()});
  EXPECT_THAT(model_.asked, testing::ElementsAre("rank"));
  EXPECT_NEAR(plan.timeline.clips.front().shot, 700, 8);
  EXPECT_NEAR(plan.timeline.clips.back().shot, 100, 8);

  model_.replies = {{"rank", R"({"reason": "Neither has it.", "clips": []})"}};
  EXPECT_THAT(PlanOver({Saga()}).refusal.value_or(""), testing::HasSubstr("Neither has it"));
}

TEST_F(ModelThinkerTest, TheModelAloneReadsEveryChunkAndThenReorders) {
  method_.set_planning(Method::MODEL_ALONE);
  model_.replies = {{"pick", R"({"clips": [{"first": 3, "last": 3}]})"},
                    {"reorder", R"({"reason": "Backwards.", "clips": [2, 1]})"}};
  const Plan plan = PlanOver({Saga()});
  EXPECT_THAT(model_.asked, testing::ElementsAre("pick", "pick", "reorder"));
  EXPECT_THAT(model_.shown, testing::HasSubstr("Look, an otter"));
  ASSERT_EQ(plan.timeline.clips.size(), 2U);
  EXPECT_NEAR(plan.timeline.clips[0].shot, 502, 2);
  EXPECT_EQ(plan.timeline.clips[1].shot, 2);
}

TEST_F(ModelThinkerTest, ASeriesIsOneTitleAndPlaysInOrder) {
  std::vector<TestFilm> films;
  for (const int episode : {10, 2, 1}) {
    TestFilm& film = films.emplace_back(fmt::format("e{}", episode), std::vector<double>{4, 8});
    film.Cast("Ida").Line(5, 7, "An otter", 0);
    film.mutable_memory().mutable_film()->set_series("Banks");
    film.mutable_memory().mutable_film()->set_episode(episode);
  }
  model_.replies = {{"brief", BriefOfOneStage("lines_of", "Banks")}};
  std::vector<std::string> played;
  const Plan plan = PlanOver(films);
  played.reserve(plan.timeline.clips.size());
  for (const Clip& clip : plan.timeline.clips) played.push_back(clip.film);
  EXPECT_THAT(model_.shown, testing::HasSubstr("a series of 3 episodes"));
  EXPECT_THAT(played, testing::ElementsAre("e1", "e2", "e10"));

  model_.replies = {{"brief", BriefOfOneStage("moment", "Banks episode 2")},
                    {"footage", FoundInRows(2, 2)}};
  EXPECT_EQ(PlanOver(films).timeline.clips.at(0).film, "e2");
}

}  // namespace
}  // namespace cineloom
