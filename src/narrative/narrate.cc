#include "narrative/narrate.h"

#include <algorithm>
#include <map>
#include <utility>

#include "memory/extractive.h"
#include "memory/shot_times.h"
#include "memory/statements.h"
#include "narrative/batches.h"
#include "narrative/gaps.h"
#include "narrative/tell_events.h"
#include "narrative/tell_story.h"

namespace cineloom {
namespace {

// Each costs a question. The others keep their extractive profiles.
constexpr size_t kMostProfiles = 24;

// What a question is about: one of these, or a row of Memory.characters.
constexpr int kActs = -2;
constexpr int kSynopsis = -1;

// Those who are seen and heard the longest, and then those in the most events.
std::vector<int> ChiefCharacters(const Memory& memory) {
  std::map<int, int64_t> presence;
  std::map<int, int64_t> events;
  for (int row = 0; row < memory.characters_size(); ++row) {
    events[row] = std::ssize(EventsWith(memory, row));
    if (events[row] > 0) presence[row] = memory.characters(row).screen_ticks();
  }
  for (const Line& line : memory.lines()) {
    if (presence.contains(line.character())) presence[line.character()] += SharedTicks(line, line);
  }
  std::vector<int> rows;
  rows.reserve(presence.size());
  for (const auto& [row, ticks] : presence) rows.push_back(row);
  std::ranges::stable_sort(rows, {},
                           [&](int row) { return std::pair(-presence[row], -events[row]); });
  rows.resize(std::min(rows.size(), kMostProfiles));
  return rows;
}

std::vector<int> PendingSubjects(const Memory& memory) {
  if (memory.acts().empty()) return {};
  std::vector<int> subjects = ChiefCharacters(memory);
  subjects.insert(subjects.begin(), {kActs, kSynopsis});
  std::erase_if(subjects, [&](int subject) {
    return !IsPending(subject == kActs ? memory.acts(0).author() : AuthorOf(memory, subject));
  });
  return subjects;
}

Answer Tell(const Teller& teller, const Memory& memory, int subject, Memory& told) {
  if (subject == kActs) return TellActs(teller, memory, told);
  if (subject == kSynopsis) return TellSynopsis(teller, memory, told);
  return TellProfile(teller, memory, subject, told);
}

// The extractive text goes with the next NarrateExtractively if the model gave any.
void Keep(int subject, Narration::Author author, const Memory& told, Memory& memory) {
  if (author == Narration::MODEL) {
    if (subject == kActs) *memory.mutable_acts() = told.acts();
    memory.mutable_statements()->MergeFrom(told.statements());
    return;
  }
  for (Act& act : *memory.mutable_acts()) {
    if (subject == kActs) act.set_author(author);
  }
  for (Statement& statement : *memory.mutable_statements()) {
    if (statement.character() == subject) statement.set_author(author);
  }
}

}  // namespace

bool NeedsNarrating(const Memory& memory) {
  return std::ranges::any_of(memory.events(), IsPending, &Event::author) ||
         !PendingSubjects(memory).empty();
}

void Narrate(const Teller& teller, Memory& memory) {
  const std::vector<Narration::Author> before = AuthorsOf(memory.events());
  std::string cause = TellEvents(teller, memory);
  if (AuthorsOf(memory.events()) != before) {
    memory.clear_acts();
    memory.clear_statements();
  }
  NarrateExtractively(memory);

  const std::vector<int> subjects = PendingSubjects(memory);
  std::vector<Answer> answers(subjects.size());
  std::vector<Memory> told(subjects.size());
  AskTogether(subjects.size(),
              [&](size_t i) { answers[i] = Tell(teller, memory, subjects[i], told[i]); });
  for (size_t i = 0; i < subjects.size(); ++i) {
    Keep(subjects[i], AuthorFor(answers[i]), told[i], memory);
    if (cause.empty() && AuthorFor(answers[i]) == Narration::FAILED) cause = answers[i].text;
  }
  NarrateExtractively(memory);
  NoteGapsInStory(cause, memory);
}

}  // namespace cineloom
