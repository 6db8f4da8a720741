#include "memory/characters.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "memory/embeddings.h"
#include "memory/name_tokens.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// `places` has the new row of each old one.
void Repoint(const std::vector<int>& places, Memory& memory) {
  const auto repoint = [&](auto& row) {
    if (row.character() >= 0) row.set_character(places[row.character()]);
  };
  std::ranges::for_each(*memory.mutable_lines(), repoint);
  std::ranges::for_each(*memory.mutable_appearances(), repoint);
  const auto retoken = [&](std::string* text) { *text = RepointTokens(places, *text); };
  for (Shot& shot : *memory.mutable_shots()) retoken(shot.mutable_summary());
  for (Event& event : *memory.mutable_events()) {
    retoken(event.mutable_summary());
    for (int& participant : *event.mutable_participants()) participant = places[participant];
  }
  for (Act& act : *memory.mutable_acts()) {
    retoken(act.mutable_title());
    retoken(act.mutable_summary());
  }
  auto& statements = *memory.mutable_statements();
  for (Statement& statement : statements) {
    repoint(statement);
    if (statement.other() >= 0) statement.set_other(places[statement.other()]);
    retoken(statement.mutable_text());
  }
  const auto is_with_self = [](const Statement& one) {
    return one.other() >= 0 && one.other() == one.character();
  };
  statements.erase(std::ranges::remove_if(statements, is_with_self).begin(), statements.end());
}

void AddAlias(const std::string& alias, Character& character) {
  if (alias.empty() || NameKey(alias) == NameKey(character.name())) return;
  if (std::ranges::count(character.aliases(), alias) == 0) character.add_aliases(alias);
}

void Blend(EmbeddingView from, float share, google::protobuf::RepeatedField<float>& into) {
  Embedding sum;
  Accumulate(from, share, sum);
  Accumulate(std::as_const(into), 1 - share, sum);
  sum = Normalised(std::move(sum));
  into.Assign(sum.begin(), sum.end());
}

// Never 0 or 1, so that a print which only one side has is kept.
float ShareOf(int64_t part, int64_t rest) {
  return static_cast<float>(part + 1) / static_cast<float>(part + rest + 2);
}

}  // namespace

std::optional<int> FindCharacter(const Memory& memory, std::string_view name) {
  const std::string key = NameKey(name);
  std::vector<int> by_alias;
  for (int index = 0; index < memory.characters_size(); ++index) {
    const Character& character = memory.characters(index);
    if (NameKey(character.name()) == key) return index;
    if (std::ranges::count(character.aliases(), key, NameKey) > 0) by_alias.push_back(index);
  }
  return by_alias.size() == 1 ? std::optional(by_alias[0]) : std::nullopt;
}

bool IsLabel(std::string_view name) {
  const std::string key = NameKey(name);
  const size_t digits = key.find_first_of("0123456789");
  return digits != std::string::npos && NameKey(key.substr(0, digits)) == "person" &&
         key.find_first_not_of("0123456789", digits) == std::string::npos;
}

void CountScreenTime(Memory& memory) {
  std::map<int, std::multimap<int64_t, int64_t>> spans;
  for (const Appearance& one : memory.appearances())
    spans[one.character()].emplace(one.start_ticks(), one.end_ticks());
  for (int character = 0; character < memory.characters_size(); ++character) {
    int64_t total = 0;
    int64_t counted_until = 0;
    for (const auto& [start, end] : spans[character]) {
      total += std::max<int64_t>(end - std::max(start, counted_until), 0);
      counted_until = std::max(counted_until, end);
    }
    memory.mutable_characters(character)->set_screen_ticks(total);
  }
}

void LabelStrangers(Memory& memory) {
  const auto old = memory.characters();
  std::vector<int> order(old.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int row) {
    const bool found = old[row].origin() == Character::FOUND;
    return std::pair(found, found ? -old[row].screen_ticks() : 0);
  });
  memory.clear_characters();
  std::vector<int> places(order.size());
  int number = 0;
  for (const int row : order) {
    Character character = old[row];
    while (character.name().empty()) {
      const std::string label = fmt::format("Person {}", ++number);
      if (!FindCharacter(memory, label)) character.set_name(label);
    }
    places[row] = memory.characters_size();
    *memory.add_characters() = std::move(character);
  }
  Repoint(places, memory);
}

void MergeCharacter(int from, int into, Memory& memory) {
  const Character& old = memory.characters(from);
  Character& kept = *memory.mutable_characters(into);
  if (!IsLabel(old.name())) AddAlias(old.name(), kept);
  for (const std::string& alias : old.aliases()) AddAlias(alias, kept);
  if (kept.actor().empty()) kept.set_actor(old.actor());
  if (kept.description().empty()) kept.set_description(old.description());
  kept.mutable_faces()->MergeFrom(old.faces());
  const auto lines_of = [&](int one) {
    return std::ranges::count(memory.lines(), one, &Line::character);
  };
  Blend(old.face_print(), ShareOf(old.screen_ticks(), kept.screen_ticks()),
        *kept.mutable_face_print());
  Blend(old.voice_print(), ShareOf(lines_of(from), lines_of(into)), *kept.mutable_voice_print());

  std::vector<int> places(memory.characters_size());
  for (int row = 0; row < std::ssize(places); ++row) places[row] = row > from ? row - 1 : row;
  places[from] = places[into];
  Repoint(places, memory);
  memory.mutable_characters()->DeleteSubrange(from, 1);
  CountScreenTime(memory);
}

void RenameCharacter(int character, std::string_view name, Memory& memory) {
  Character& renamed = *memory.mutable_characters(character);
  renamed.set_name(name);
  auto& aliases = *renamed.mutable_aliases();
  aliases.erase(std::ranges::remove(aliases, name).begin(), aliases.end());
}

}  // namespace cineloom
