#include <gmock/gmock.h>

#include "memory/evidence.h"
#include "memory/extractive.h"
#include "memory/name_tokens.h"
#include "memory/statements.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// One event of shots that last a second each.
Memory FilmOf(int shots, const std::vector<std::string>& names) {
  Memory memory;
  memory.mutable_film()->set_ticks_per_second(1000);
  memory.mutable_film()->set_duration_ticks(1000 * shots);
  for (int row = 0; row < shots; ++row) {
    memory.add_shots()->set_start_ticks(1000 * row);
    memory.mutable_shots(row)->set_end_ticks(1000 * (row + 1));
  }
  memory.add_events()->set_shot_count(shots);
  memory.mutable_events(0)->set_end_ticks(1000 * shots);
  for (const std::string& name : names) memory.add_characters()->set_name(name);
  return memory;
}

void AddLine(Memory& memory, int64_t start, int64_t end, int speaker, const std::string& text) {
  Line& line = *memory.add_lines();
  line.set_start_ticks(start);
  line.set_end_ticks(end);
  line.set_character(speaker);
  line.set_text(text);
}

TEST(NameTokensTest, OnlyWholeNamesOutsideQuotationsBecomeTokens) {
  const Memory memory = FilmOf(1, {"Ann", "Ann Lee", "小明"});
  for (const auto& [text, stored] : std::vector<std::pair<std::string, std::string>>{
           {"Ann's Annual, Ann Lee and JoAnn", "{c0}'s Annual, {c1} and JoAnn"},
           {"Ann says “Ann” to 小明看", "{c0} says “Ann” to {c2}看"},
           {"a sign reads {c0}", "a sign reads {{c0}"}}) {
    EXPECT_EQ(Tokenise(memory, text), stored);
    EXPECT_EQ(Spell(memory, stored), text);
  }
}

TEST(EvidenceTest, ALineBelongsToTheShotsThatItDoesNotMerelyGraze) {
  Memory memory = FilmOf(4, {"Ann"});
  AddLine(memory, 900, 2500, 0, "across two shots");
  AddLine(memory, 3500, 3500, -1, "in no time");
  AddLine(memory, 9000, 9500, -1, "after the end");
  const std::vector<Evidence> shots = GatherEvidence(memory);
  EXPECT_THAT(shots[0].lines, IsEmpty());
  EXPECT_THAT(shots[2].speakers, ElementsAre(0));
  EXPECT_THAT(shots[3].lines, ElementsAre(1));
  EXPECT_THAT(Joined(shots).lines, ElementsAre(0, 1));
}

TEST(ExtractiveTest, AnEventQuotesItsTellingLinesAndNotItsChatter) {
  Memory memory = FilmOf(60, {"Ann", "Bo", "Nobody"});
  for (int row = 0; row < 60; ++row) {
    AddLine(memory, 1000 * row, 1000 * row + 500, row % 3 == 0 ? 0 : 1,
            row == 41 ? "The lighthouse keeper hid the ledger" : "Well, yes, I suppose so");
  }
  NarrateExtractively(memory);
  EXPECT_THAT(memory.events(0).participants(), ElementsAre(1, 0));
  EXPECT_THAT(memory.events(0).key_shots(), testing::Contains(41));
  EXPECT_THAT(Told(memory, Statement::SYNOPSIS, -1), HasSubstr("Bo: “The lighthouse keeper"));
  EXPECT_THAT(Told(memory, Statement::SYNOPSIS, -1), Not(HasSubstr("suppose")));
  EXPECT_EQ(AuthorOf(memory, 2), Narration::NOBODY);
}

TEST(ExtractiveTest, ASilentFilmHasEveryLevel) {
  Memory memory = FilmOf(1, {});
  EnsureNarrative(memory);
  EXPECT_EQ(memory.shots(0).summary(), "A dark shot of 1 s.");
  EXPECT_EQ(memory.acts(0).summary(), "A dark scene of 1 s.");
  EXPECT_THAT(memory.statements(0).events(), ElementsAre(0));
}

}  // namespace
}  // namespace cineloom
