#include "agents/model_outline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "agents/model_cast.h"
#include "llm/tokens.h"
#include "memory/name_tokens.h"
#include "memory/statements.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

constexpr size_t kMostLeadsInPart = 2;
constexpr size_t kMostPeopleInPart = 4;

// A part of an event that is short enough to be read whole.
struct OutlinePart {
  Pages pages;
  int event = 0;
  // Who speaks or is seen, the most present first.
  std::vector<int> people;
  std::vector<std::string> matches;
  bool read = false;
};

std::vector<int> PeopleIn(const Pages& pages) {
  std::map<int, int> entries;
  for (int row = pages.first; row <= pages.last; ++row) {
    for (const int index : pages.script->rows()[row].entries)
      ++entries[pages.script->film().entries()[index].speaker];
  }
  entries.erase(-1);
  std::vector<int> people;
  people.reserve(entries.size());
  for (const auto& [character, count] : entries) people.push_back(character);
  std::ranges::stable_sort(people, {}, [&](int one) { return -entries.at(one); });
  return people;
}

// Extractive text only quotes, and the parts do that better.
std::string PrintStory(const FilmIndex& film, const StageWish& wish, int tokens) {
  const Memory& memory = film.memory();
  const size_t bytes = 4 * static_cast<size_t>(tokens);
  std::string text = fmt::format("\nFilm {}\n", Quoted(TitleOf(film), 100));
  if (AuthorOf(memory, -1) == Narration::MODEL)
    text += "Synopsis: " + Abridged(Told(memory, Statement::SYNOPSIS, -1), bytes / 2) + "\n";
  text += PrintCast(film, wish.people, tokens / 4);
  for (const std::string& name : wish.people) {
    const std::optional<int> row = CharacterCalled(film, name);
    if (!row || AuthorOf(memory, *row) != Narration::MODEL) continue;
    const std::string arc = Told(memory, Statement::ARC, *row);
    if (arc.empty()) continue;
    text += fmt::format("Arc of {}: {}\n", NameOfCharacter(film, *row),
                        Abridged(arc, bytes / 4 / wish.people.size()));
  }
  return text;
}

class Outline {
 public:
  Outline(const Quest& quest, const std::vector<Lead>& leads, const std::vector<Pages>& read,
          int part_tokens)
      : quest_(quest) {
    for (const Screenplay* script : quest.scripts) AddParts(*script, part_tokens);
    for (OutlinePart& part : parts_) {
      part.read = std::ranges::any_of(read, [&](const Pages& pages) {
        return pages.script == part.pages.script && pages.first <= part.pages.first &&
               pages.last >= part.pages.last;
      });
    }
    Rank(leads);
  }

  // With as much detail as lets it show every part, or else with the best of them.
  std::string Print(int tokens) {
    constexpr int kMostStoryTokens = 1400;
    const int story_tokens =
        std::min(tokens / 5, kMostStoryTokens) / static_cast<int>(quest_.scripts.size());
    std::map<const Screenplay*, std::string> stories;
    for (const Screenplay* script : quest_.scripts) {
      stories[script] = PrintStory(script->film(), quest_.wish, story_tokens);
      tokens -= static_cast<int>(LikelyTokens(stories[script]));
    }
    for (const size_t bytes : {480, 400, 320, 240, 160, 120, 80}) {
      Select(tokens, bytes);
      if (shown_.size() == parts_.size()) break;
    }
    std::string text =
        shown_.size() < parts_.size() ? "\nThere is room for only some of the parts.\n" : "";
    const OutlinePart* before = nullptr;
    for (size_t number = 0; number < shown_.size(); ++number) {
      const OutlinePart& part = parts_[shown_[number]];
      const bool new_film = before == nullptr || before->pages.script != part.pages.script;
      if (new_film) text += stories[part.pages.script];
      if (new_film || before->event != part.event) text += Heading(part);
      text += fmt::format("[{}] {}\n", number + 1, Entry(part));
      before = &part;
    }
    return text;
  }

  // These two are of the last Print.
  int size() const { return static_cast<int>(shown_.size()); }
  const Pages& Numbered(int number) const { return parts_[shown_[number - 1]].pages; }

 private:
  void AddParts(const Screenplay& script, int part_tokens) {
    const std::vector<Span>& events = script.film().scenes();
    for (int event = 0; event < std::ssize(events); ++event) {
      const Pages whole{&script, script.RowAt(events[event].start),
                        script.RowAt(events[event].end - 1)};
      for (const Pages& pages : whole.Divided(part_tokens))
        parts_.push_back({pages, event, PeopleIn(pages), {}});
    }
  }

  // First those with leads, then those with the stage's people, then the rest.
  void Rank(const std::vector<Lead>& leads) {
    for (const Lead& lead : leads) {
      const auto part = std::ranges::find_if(parts_, [&](const OutlinePart& one) {
        return &one.pages.script->film() == lead.film && lead.ticks < one.pages.Times().end;
      });
      if (part == parts_.end()) continue;
      if (!lead.text.empty() && part->matches.size() < kMostLeadsInPart)
        part->matches.push_back(lead.text);
      ranking_.push_back(part - parts_.begin());
    }
    std::set<std::pair<const Screenplay*, int>> wanted;
    for (const Screenplay* script : quest_.scripts) {
      for (const std::string& name : quest_.wish.people)
        wanted.emplace(script, CharacterCalled(script->film(), name).value_or(-1));
    }
    std::vector<size_t> rest = SpreadOrder(parts_.size());
    std::ranges::stable_sort(rest, std::greater(), [&](size_t index) {
      return std::ranges::count_if(parts_[index].people, [&](int one) {
        return wanted.contains({parts_[index].pages.script, one});
      });
    });
    ranking_.insert(ranking_.end(), rest.begin(), rest.end());
  }

  void Select(int64_t tokens, size_t bytes) {
    constexpr int kNumberTokens = 5;
    bytes_ = bytes;
    std::set<size_t> chosen;
    std::set<std::pair<const Screenplay*, int>> headed;
    for (const size_t index : ranking_) {
      if (chosen.contains(index)) continue;
      const OutlinePart& part = parts_[index];
      tokens -= kNumberTokens + LikelyTokens(Entry(part));
      if (headed.emplace(part.pages.script, part.event).second)
        tokens -= LikelyTokens(Heading(part));
      if (tokens < 0 && !chosen.empty()) break;
      chosen.insert(index);
    }
    shown_.assign(chosen.begin(), chosen.end());
  }

  std::string Heading(const OutlinePart& part) const {
    const Memory& memory = part.pages.script->film().memory();
    std::string text;
    for (const Act& act : memory.acts()) {
      if (act.first_event() == part.event && act.author() == Narration::MODEL)
        text += fmt::format("Act {}\n", Quoted(Spell(memory, act.title()), 80));
    }
    text += "Event";
    if (part.event < memory.events_size() && memory.events(part.event).author() == Narration::MODEL)
      text += ": " + Quoted(Spell(memory, memory.events(part.event).summary()), 3 * bytes_);
    return text + "\n";
  }

  std::string Entry(const OutlinePart& part) const {
    const FilmIndex& film = part.pages.script->film();
    std::string text = ShortClock(film, part.pages.Times().start);
    for (size_t i = 0; i < std::min(part.people.size(), kMostPeopleInPart); ++i)
      text += (i == 0 ? " " : ", ") + NameOfCharacter(film, part.people[i]);
    if (part.read) return text + " | read already, in vain";
    text += " | " + part.pages.Digest(bytes_);
    for (const std::string& match : part.matches) text += " | match: " + Quoted(match, 120);
    return text;
  }

  const Quest& quest_;
  std::vector<OutlinePart> parts_;
  // Indices of parts_. The first may hold one twice, and the second is ascending.
  std::vector<size_t> ranking_;
  std::vector<size_t> shown_;
  // Of each part's digest.
  size_t bytes_ = 0;
};

Form OutlineChoiceForm(int parts, int most) {
  Form numbers = ListForm(IntegerForm(1, parts, 1), 1, 1, most);
  std::vector<int> typical;
  for (int i = 1; i < most; ++i) typical.push_back(1 + (parts - 1) * i / most);
  numbers.typical = ReplyJson(typical).dump();
  return ObjectForm(
      {{"story", TextForm(40)}, {"parts", numbers}, {"search", ListForm(TextForm(8), 0, 2, 3)}});
}

}  // namespace

OutlineChoice ChooseFromOutline(const Quest& quest, const std::vector<Lead>& leads,
                                const std::vector<Pages>& read, int tokens, int part_tokens,
                                History& history) {
  const int most = quest.wish.WantsSeveral() ? 14 : 6;
  Outline outline(quest, leads, read, part_tokens);
  const std::string text = outline.Print(tokens);
  const ReplyJson reply =
      quest.counsel.Ask({"outline",
                         fmt::format("{}\n{}Choose up to {} parts.\n", text, quest.statement, most),
                         OutlineChoiceForm(outline.size(), most),
                         {}});
  OutlineChoice choice{{}, reply.at("search").get<std::vector<std::string>>()};
  std::vector<std::string> places;
  for (const ReplyJson& number : reply.at("parts")) {
    const Pages& pages = choice.parts.emplace_back(outline.Numbered(number.get<int>()));
    const FilmIndex& film = pages.script->film();
    places.push_back(fmt::format("{} at {}", film.id(), ShortClock(film, pages.Times().start)));
  }
  history.Confirm(Level::kStory, OneLine(reply.at("story").get<std::string>()));
  history.Confirm(Level::kEvents, fmt::format("to be read: {}", fmt::join(places, ", ")));
  return choice;
}

}  // namespace cineloom::consult
