#include <fmt/format.h>
#include <gmock/gmock.h>

#include "agents/test_corpus.h"
#include "archive/archive.h"
#include "memory/characters.h"
#include "memory/series_cast.h"
#include "search/corpus_update.h"
#include "search/searcher.h"
#include "support/test_files.h"
#include "support/thread_team.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

// Prints are numbers here: equal ones match, others do not, and 0 is none.
struct Player {
  std::string name;
  int face = 0;
  int voice = 0;
  // Of the print: how near it is to that number's own.
  float likeness = 1;
};

class SeriesTest : public testing::Test {
 protected:
  // Each player has one line.
  static Memory Episode(const std::string& id, const std::vector<Player>& players,
                        const std::string& series = "Harbour", const std::string& weights = "w") {
    TestFilm film(id, {10, 20});
    for (int row = 0; const Player& player : players) {
      film.Cast(player.name).Line(2 * row, 2 * row + 1, fmt::format("Line {}.", row), row);
      Character& character = *film.mutable_memory().mutable_characters(row++);
      character.set_origin(IsLabel(player.name) ? Character::FOUND : Character::LISTED);
      for (const auto& [number, print] : {std::pair(player.face, character.mutable_face_print()),
                                          {player.voice, character.mutable_voice_print()}}) {
        if (number == 0) continue;
        print->resize(10, 0);
        print->Set(number, player.likeness);
        print->Set(0, std::sqrt(1 - player.likeness * player.likeness));
      }
    }
    Memory memory = film.memory();
    memory.mutable_film()->set_series(series);
    memory.mutable_media()->set_rate_num(25);
    memory.mutable_media()->set_rate_den(1);
    memory.mutable_events(0)->set_shot_count(memory.shots_size());
    memory.mutable_observed()->mutable_likeness()->set_face(0.5F);
    memory.mutable_observed()->mutable_likeness()->set_voice(0.5F);
    Layer& faces = *memory.add_provenance();
    faces.set_sense("faces");
    faces.set_weights(weights);
    Layer& link = *memory.add_provenance();
    link.set_stage("link");
    link.set_key("key");
    return memory;
  }

  void Store(const Memory& memory) const {
    WriteArchive(ArchivePath(folder_.path(), memory.film().id()), memory, {});
  }

  Memory Read(const std::string& id) const {
    return ArchiveReader(ArchivePath(folder_.path(), id)).ReadAll();
  }

  static std::vector<std::string> Speakers(const Memory& memory) {
    std::vector<std::string> names;
    for (const Line& line : memory.lines())
      names.push_back(memory.characters(line.character()).name());
    return names;
  }

  // Gives how many episodes were written again.
  int Update(int members = 1) const {
    int renamed = 0;
    RunAsTeam(members, [&](const Team& team) {
      const CorpusUpdate update = UpdateCorpusIndex(folder_.path(), {}, team, [](double) {});
      if (team.rank == 0) renamed = update.renamed;
    });
    EXPECT_TRUE(IsCorpusIndexCurrent(folder_.path(), {}));
    return renamed;
  }

  ScratchFolder folder_;
};

TEST_F(SeriesTest, NamesGoByFaceAndElseByVoiceAndStayInTheirSeries) {
  Store(Episode("e1", {{"Mara", 1, 1}, {"Narrator", 0, 2}, {"Tom", 3, 3}}));
  Store(Episode("e2", {{"Person 1", 1, 5}, {"Person 2", 0, 2}, {"Person 3", 4, 3}}));
  Store(Episode("e3", {{"Person 1", 1, 0, 0.7F}, {"Person 2", 1}, {"Person 3", 3, 0, 0.4F}}));
  Store(Episode("e4", {{"Person 1", 1}}, "Harbour", "another model"));
  Store(Episode("other", {{"Person 1", 1, 1}}, "Moor"));
  Store(Episode("alone", {{"Person 1", 1, 1}}, ""));
  EXPECT_EQ(Update(/*members=*/3), 2);
  EXPECT_THAT(Speakers(Read("e2")), ElementsAre("Mara", "Narrator", "Person 3"));
  EXPECT_THAT(Speakers(Read("e3")), ElementsAre("Person 1", "Mara", "Person 3"));
  for (const char* id : {"e4", "other", "alone"})
    EXPECT_THAT(Speakers(Read(id)), ElementsAre("Person 1")) << id;
  EXPECT_THAT(Searcher(folder_.path(), {})
                  .Search({.text = "line", .kinds = {HitKind::kLine}, .character = "Mara"}),
              SizeIs(3));
  RemoveTree(folder_.path() / ".cineloom");
  EXPECT_EQ(Update(), 0);
}

TEST_F(SeriesTest, ABorrowedNameFollowsItsSourceAndIsNotLentOn) {
  Store(Episode("e1", {{"Marra", 1}}));
  Store(Episode("e2", {{"Person 1", 1, 2}}));
  Store(Episode("e3", {{"Person 1", 0, 2}}));
  Update();
  Store(Episode("e1", {{"Mara", 1}}));
  EXPECT_EQ(Update(), 1);
  EXPECT_THAT(Speakers(Read("e2")), ElementsAre("Mara"));
  EXPECT_THAT(Speakers(Read("e3")), ElementsAre("Person 1"));
  fs::remove(ArchivePath(folder_.path(), "e1"));
  EXPECT_EQ(Update(), 1);
  EXPECT_THAT(Speakers(Read("e2")), ElementsAre("Person 1"));
  EXPECT_THAT(Read("e2").provenance(), SizeIs(2));
}

TEST_F(SeriesTest, AFaceJoinsTheListedCharacterUnlessTheEpisodeTellsThemApart) {
  Store(Episode("e1", {{"Mara", 1, 1}}));
  Store(Episode("listed", {{"MARA", 0, 1}, {"Person 1", 1}}));
  Store(Episode("seen", {{"Mara", 1, 0, 0.9F}, {"Person 1", 1}}));
  Store(Episode("heard", {{"Mara", 0, 1}, {"Person 1", 1, 2}}));
  EXPECT_EQ(Update(), 1);
  EXPECT_THAT(Speakers(Read("listed")), ElementsAre("MARA", "MARA"));
  EXPECT_THAT(Read("listed").characters(), SizeIs(1));
  RemoveTree(folder_.path() / ".cineloom");
  EXPECT_EQ(Update(), 0);

  for (const char* id : {"e1", "seen"}) fs::remove(ArchivePath(folder_.path(), id));
  EXPECT_EQ(Update(), 1);
  const Memory withdrawn = Read("listed");
  ASSERT_THAT(withdrawn.notices(), SizeIs(1));
  EXPECT_THAT(withdrawn.notices(0).text(), HasSubstr("analyse the film again"));
  EXPECT_EQ(withdrawn.provenance(1).key(), "") << "so that the next analysis links it again";
  RemoveTree(folder_.path() / ".cineloom");
  EXPECT_EQ(Update(), 0);
}

TEST_F(SeriesTest, LinkingAFilmAgainKeepsItsBorrowedNames) {
  Store(Episode("e1", {{"Mara", 1}}));
  Store(Episode("e2", {{"Person 1", 1}, {"Person 2", 2}}));
  Update();
  Memory relinked = Episode("e2", {{"Person 1", 2}, {"Person 2", 1}});
  CarryLoans(Read("e2"), relinked);
  EXPECT_THAT(Speakers(relinked), ElementsAre("Person 1", "Mara"));
  Store(relinked);
  EXPECT_EQ(Update(), 0);
}

}  // namespace
}  // namespace cineloom
