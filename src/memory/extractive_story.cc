#include "memory/extractive_story.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "memory/name_tokens.h"
#include "memory/phrases.h"
#include "memory/shot_times.h"
#include "memory/statements.h"
#include "schema/film_time.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Excerpts = std::vector<std::vector<Excerpt>>;

constexpr size_t kEventsToAnAct = 3;
constexpr size_t kMostRelationships = 3;
constexpr size_t kMostCited = 5;

// The longest `count` of these events, in the film's order.
std::vector<int> Longest(const Memory& memory, std::vector<int> events, size_t count) {
  std::ranges::stable_sort(
      events, {}, [&](int row) { return -SharedTicks(memory.events(row), memory.events(row)); });
  events.resize(std::min(events.size(), count));
  std::ranges::sort(events);
  return events;
}

// The share of the participants that two events have in common.
double SharedCast(const Event& a, const Event& b) {
  const auto shared = static_cast<double>(std::ranges::count_if(
      a.participants(), [&](int one) { return std::ranges::count(b.participants(), one) > 0; }));
  return shared / std::max(1.0, a.participants_size() + b.participants_size() - shared);
}

// Acts of about equal length, which part where the cast changes. Ends with the number of events.
std::vector<int> ActStarts(const Memory& memory) {
  constexpr double kFeatureSeconds = 45 * 60;
  const Film& film = memory.film();
  const int wanted = SecondsOf(film, film.duration_ticks()) < kFeatureSeconds ? 3 : 5;
  const int events = memory.events_size();
  const int acts = std::clamp(events / 2, 1, wanted);
  std::vector<int> starts{0};
  for (int act = 1; act < acts; ++act) {
    const auto cost = [&](int row) {
      const double at = static_cast<double>(memory.events(row).start_ticks()) * acts /
                        static_cast<double>(film.duration_ticks());
      return std::abs(at - act) + SharedCast(memory.events(row - 1), memory.events(row)) / 3;
    };
    starts.push_back(
        std::ranges::min(std::views::iota(starts.back() + 1, events - (acts - act) + 1), {}, cost));
  }
  starts.push_back(events);
  return starts;
}

// Those who take part in these events, the most present first.
std::vector<int> CastOf(const Memory& memory, std::span<const int> events) {
  std::map<int, double> presence;
  for (const int row : events) {
    const Event& event = memory.events(row);
    for (int place = 0; place < event.participants_size(); ++place) {
      presence[event.participants(place)] +=
          static_cast<double>(SharedTicks(event, event)) / (place + 1);
    }
  }
  std::vector<int> cast;
  cast.reserve(presence.size());
  for (const auto& [character, weight] : presence) cast.push_back(character);
  std::ranges::stable_sort(cast, {}, [&](int one) { return -presence[one]; });
  return cast;
}

std::vector<int> EventsOf(const Act& act) {
  std::vector<int> events(act.event_count());
  std::iota(events.begin(), events.end(), act.first_event());
  return events;
}

std::string Gist(const Memory& memory, const Excerpts& excerpts, int event) {
  return excerpts[event].empty() ? memory.events(event).summary() : QuoteBest(excerpts[event], 0);
}

void WriteActs(const Excerpts& excerpts, Narration::Author author, Memory& memory) {
  memory.clear_acts();
  const std::vector<int> starts = ActStarts(memory);
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    Act& act = *memory.add_acts();
    act.set_first_event(starts[i]);
    act.set_event_count(starts[i + 1] - starts[i]);
    act.set_author(author);
    std::vector<int> leads = CastOf(memory, EventsOf(act));
    leads.resize(std::min<size_t>(leads.size(), 2));
    act.set_title(leads.empty() ? fmt::format("Part {}", i + 1) : ListedNames(leads));
    std::vector<std::string> gists;
    for (const int event : Longest(memory, EventsOf(act), kEventsToAnAct)) {
      gists.push_back(Gist(memory, excerpts, event));
      act.add_events(event);
    }
    act.set_summary(Sentences(gists));
  }
}

void WriteSynopsis(const Excerpts& excerpts, Narration::Author author, Memory& memory) {
  for (const Act& act : memory.acts()) {
    const std::vector<int> cast = CastOf(memory, EventsOf(act));
    std::vector<int> quotable = EventsOf(act);
    std::erase_if(quotable, [&](int event) { return excerpts[event].empty(); });
    const std::vector<int> main = Longest(memory, quotable.empty() ? EventsOf(act) : quotable, 1);
    // Without a quotation, an event's summary would only name the cast again.
    const bool silent = quotable.empty() && !cast.empty();
    const double from = SecondsOf(memory.film(), memory.events(act.first_event()).start_ticks());
    const std::string when = from == 0 ? "At first" : "From " + FormatDuration(from);
    *memory.add_statements() = MakeStatement(
        Statement::SYNOPSIS, -1,
        fmt::format("{}{}. {}", when, cast.empty() ? "" : ", with " + ListedNames(cast),
                    silent ? "No line is known." : Gist(memory, excerpts, main.front())),
        main, author);
  }
}

std::string DescriptionOf(const Memory& memory, int character, size_t events) {
  const Character& one = memory.characters(character);
  std::vector<std::string> facts;
  if (one.screen_ticks() > 0)
    facts.push_back("is seen for " + FormatDuration(SecondsOf(memory.film(), one.screen_ticks())));
  if (const auto lines = std::ranges::count(memory.lines(), character, &Line::character); lines > 0)
    facts.push_back("speaks " + Counted(lines, "line"));
  if (facts.empty()) facts.emplace_back("is named");
  return fmt::format("{} {}, in {} of {}.", TokenOf(character), Listed(facts), events,
                     Counted(memory.events_size(), "event"));
}

void WriteProfile(const Excerpts& excerpts, int character, Narration::Author author,
                  Memory& memory) {
  const std::vector<int> events = EventsWith(memory, character);
  if (events.empty()) return;
  const auto add = [&](Statement::Kind kind, const std::string& text,
                       const std::vector<int>& cited) -> Statement& {
    return *memory.add_statements() = MakeStatement(kind, character, text, cited, author);
  };
  add(Statement::DESCRIPTION, DescriptionOf(memory, character, events.size()),
      Longest(memory, events, kMostCited));

  const auto step = [&](std::string_view when, int event) {
    std::vector<Excerpt> own = excerpts[event];
    std::erase_if(own, [&](const Excerpt& one) { return one.speaker != character; });
    const double at = SecondsOf(memory.film(), memory.events(event).start_ticks());
    add(Statement::ARC,
        Sentences(
            {fmt::format("{} in the event at {}.", when, FormatDuration(at)), QuoteBest(own, 0)}),
        {event});
  };
  step(events.size() > 1 ? "First" : "Only", events.front());
  if (events.size() > 2)
    step("Then", Longest(memory, {events.begin() + 1, events.end() - 1}, 1).front());
  if (events.size() > 1) step("Last", events.back());

  std::vector<int> others = CastOf(memory, events);
  std::erase(others, character);
  others.resize(std::min(others.size(), kMostRelationships));
  for (const int other : others) {
    std::vector<int> shared;
    std::ranges::set_intersection(events, EventsWith(memory, other), std::back_inserter(shared));
    add(Statement::RELATIONSHIP,
        fmt::format("{} shares {} with {}.", TokenOf(character),
                    Counted(std::ssize(shared), "event"), TokenOf(other)),
        Longest(memory, shared, kMostCited))
        .set_other(other);
  }
}

}  // namespace

void TellStoryExtractively(const Excerpts& excerpts, Memory& memory) {
  if (memory.events().empty()) return;
  const Narration::Author of_acts =
      memory.acts().empty() ? Narration::NOBODY : memory.acts(0).author();
  if (of_acts != Narration::MODEL) WriteActs(excerpts, StandIn(of_acts), memory);
  for (int character = -1; character < memory.characters_size(); ++character) {
    const Narration::Author author = AuthorOf(memory, character);
    // After a merge, one character may have statements of both kinds.
    RemoveExtractiveStatements(character, memory);
    if (author == Narration::MODEL) continue;
    if (character < 0) {
      WriteSynopsis(excerpts, StandIn(author), memory);
    } else {
      WriteProfile(excerpts, character, StandIn(author), memory);
    }
  }
  SortStatements(memory);
}

}  // namespace cineloom
