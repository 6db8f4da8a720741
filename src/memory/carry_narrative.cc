#include "memory/carry_narrative.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "memory/characters.h"
#include "memory/evidence.h"
#include "memory/extractive.h"
#include "memory/name_tokens.h"
#include "memory/statements.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

constexpr auto kIsTold = [](const auto& row) {
  return row.stage() == kDescribeStage || row.stage() == kNarrateStage;
};

// Hashes of all that a model is shown of each shot and event.
struct Keys {
  explicit Keys(const Memory& memory) {
    const auto name = [&](int row) { return row < 0 ? "" : memory.characters(row).name(); };
    for (const Evidence& evidence : GatherEvidence(memory)) {
      const Shot& shot = memory.shots(static_cast<int>(shots.size()));
      KeyBuilder key;
      key.Add(shot.start_ticks()).Add(shot.end_ticks());
      for (const int row : evidence.key_frames) key.Add(memory.key_frames(row).ticks());
      for (const int row : evidence.seen) key.Add("seen").Add(name(row));
      for (const int row : evidence.notes) key.Add("note").Add(memory.cues(row).text());
      for (const int row : evidence.lines)
        key.Add("line").Add(name(memory.lines(row).character())).Add(memory.lines(row).text());
      for (const std::string& object : shot.objects()) key.Add("object").Add(object);
      shots.push_back(key.Finish());
    }
    for (const Event& event : memory.events()) {
      KeyBuilder key;
      for (int i = 0; i < event.shot_count(); ++i) key.Add(shots[event.first_shot() + i]);
      events.push_back(key.Finish());
    }
  }

  std::vector<std::string> shots;
  std::vector<std::string> events;
};

// Calls `carry(old row, new row)` for each pair with the same key.
template <typename Carry>
void ForEachPair(const std::vector<std::string>& old, const std::vector<std::string>& now,
                 const Carry& carry) {
  std::map<std::string_view, int> rows;
  for (int row = 0; row < std::ssize(old); ++row) rows.emplace(old[row], row);
  for (int row = 0; row < std::ssize(now); ++row) {
    if (const auto found = rows.find(now[row]); found != rows.end()) carry(found->second, row);
  }
}

// The same character's row may differ.
std::string Moved(const Memory& old, const Memory& memory, const std::string& text) {
  return Tokenise(memory, Spell(old, text));
}

// False if a profile is left behind.
bool CarryStory(const Memory& old, Memory& memory) {
  *memory.mutable_acts() = old.acts();
  for (Act& act : *memory.mutable_acts()) {
    act.set_title(Moved(old, memory, act.title()));
    act.set_summary(Moved(old, memory, act.summary()));
  }
  const auto place = [&](int row) {
    return row < 0 ? std::optional(-1) : FindCharacter(memory, old.characters(row).name());
  };
  memory.clear_statements();
  bool whole = true;
  for (Statement statement : old.statements()) {
    const std::optional<int> character = place(statement.character());
    const std::optional<int> other = place(statement.other());
    if (!character || !other ||
        (*character >= 0 && memory.characters(*character).description() !=
                                old.characters(statement.character()).description())) {
      whole = whole && statement.author() != Narration::MODEL;
      continue;
    }
    statement.set_character(*character);
    statement.set_other(*other);
    statement.set_text(Moved(old, memory, statement.text()));
    *memory.add_statements() = std::move(statement);
  }
  return whole;
}

}  // namespace

void ForgetNarrative(Memory& memory) {
  const auto forget = [](auto& rows) {
    rows.erase(std::remove_if(rows.begin(), rows.end(), kIsTold), rows.end());
  };
  forget(*memory.mutable_notices());
  forget(*memory.mutable_provenance());
  for (Shot& shot : *memory.mutable_shots()) shot.clear_author();
  for (Event& event : *memory.mutable_events()) event.clear_author();
  memory.clear_acts();
  memory.clear_statements();
  memory.clear_narration();
}

void CarryNarrative(const Memory& old, Memory& memory) {
  if (std::ranges::none_of(old.provenance(), kIsTold)) return;
  const Keys before(old);
  const Keys now(memory);
  ForEachPair(before.shots, now.shots, [&](int from, int to) {
    Shot& shot = *memory.mutable_shots(to);
    shot.set_summary(Moved(old, memory, old.shots(from).summary()));
    shot.set_author(old.shots(from).author());
  });
  ForEachPair(before.events, now.events, [&](int from, int to) {
    const Event& told = old.events(from);
    Event& event = *memory.mutable_events(to);
    event.set_summary(Moved(old, memory, told.summary()));
    event.set_author(told.author());
    event.clear_key_shots();
    for (const int shot : told.key_shots())
      event.add_key_shots(shot - told.first_shot() + event.first_shot());
  });
  const bool whole = before.events == now.events && CarryStory(old, memory);
  NarrateExtractively(memory);

  *memory.mutable_narration() = old.narration();
  for (const Layer& layer : old.provenance()) {
    if (kIsTold(layer)) *memory.add_provenance() = layer;
  }
  if (whole) {
    for (const Notice& notice : old.notices()) {
      if (kIsTold(notice)) *memory.add_notices() = notice;
    }
    return;
  }
  AddWarning(memory, kNarrateStage,
             "its evidence has changed since a model wrote of it, and what rests on the changes "
             "is extractive again; analyse it with --llm to have those parts written anew");
}

}  // namespace cineloom
