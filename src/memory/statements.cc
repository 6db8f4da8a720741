#include "memory/statements.h"

#include <algorithm>
#include <tuple>

#include "memory/name_tokens.h"
#include "memory/phrases.h"

namespace cineloom {

Statement MakeStatement(Statement::Kind kind, int character, const std::string& text,
                        std::span<const int> events, Narration::Author author) {
  Statement statement;
  statement.set_kind(kind);
  statement.set_character(character);
  statement.set_other(-1);
  statement.set_text(text);
  statement.set_author(author);
  statement.mutable_events()->Assign(events.begin(), events.end());
  return statement;
}

std::vector<int> EventsWith(const Memory& memory, int character) {
  const std::string token = TokenOf(character);
  std::vector<int> events;
  for (int row = 0; row < memory.events_size(); ++row) {
    const Event& event = memory.events(row);
    if (std::ranges::count(event.participants(), character) > 0 ||
        event.summary().find(token) != std::string::npos) {
      events.push_back(row);
    }
  }
  return events;
}

Narration::Author AuthorOf(const Memory& memory, int character) {
  Narration::Author author = Narration::NOBODY;
  for (const Statement& statement : memory.statements()) {
    if (statement.character() == character && author != Narration::MODEL)
      author = statement.author();
  }
  return author;
}

void RemoveExtractiveStatements(int character, Memory& memory) {
  const auto goes = [&](const Statement& one) {
    return one.character() == character && one.author() != Narration::MODEL;
  };
  auto& all = *memory.mutable_statements();
  all.erase(std::ranges::remove_if(all, goes).begin(), all.end());
}

void SortStatements(Memory& memory) {
  const auto place = [](const Statement* one) {
    const bool dated = one->kind() == Statement::ARC && !one->events().empty();
    return std::tuple(one->character(), one->kind(), dated ? one->events(0) : 0);
  };
  auto& all = *memory.mutable_statements();
  std::stable_sort(all.pointer_begin(), all.pointer_end(),
                   [&](const Statement* a, const Statement* b) { return place(a) < place(b); });
}

std::string Told(const Memory& memory, Statement::Kind kind, int character) {
  std::vector<std::string> texts;
  for (const Statement& statement : memory.statements()) {
    if (statement.kind() == kind && statement.character() == character)
      texts.push_back(Spell(memory, statement.text()));
  }
  return Sentences(texts);
}

}  // namespace cineloom
