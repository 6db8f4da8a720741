#include "agents/model_cast.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "agents/catalogue.h"
#include "agents/model_counsel.h"
#include "llm/tokens.h"
#include "schema/memory.pb.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

using Entry = FilmIndex::Entry;
using Films = std::vector<const FilmIndex*>;

constexpr size_t kMostNamed = 5;
// Lines of one speaker that are closer than this stay in one piece.
constexpr double kSpeechGapSeconds = 2;

std::string SomeOf(std::vector<std::string> names) {
  const size_t more = names.size() - std::min(names.size(), kMostNamed);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<int> ByPresence(const FilmIndex& film) {
  std::vector<int64_t> ticks(film.memory().characters_size());
  for (const Entry& entry : film.entries()) {
    if (entry.speaker >= 0 && entry.speaker < std::ssize(ticks))
      ticks[entry.speaker] += entry.span.Length();
  }
  std::vector<int> rows = RowsFrom(0, static_cast<int>(ticks.size()));
  std::ranges::stable_sort(rows, {}, [&](int row) { return -ticks[row]; });
  return rows;
}

// Its cast file or its subtitles' tags name its people.
bool HasCastList(const FilmIndex* film) {
  return std::ranges::count(film->memory().characters(), Character::LISTED, &Character::origin) > 0;
}

std::string WhereInstead(const std::string& name, const Films& films, const Catalogue& catalogue) {
  std::vector<std::string> names;
  const Names::Bearers* bearers = catalogue.names().Find(NameWords(name));
  if (bearers != nullptr && !bearers->casts.empty()) {
    Films others;
    for (const std::string& id : bearers->casts) {
      if (others.size() < kMostNamed) others.push_back(&catalogue.Index(id));
    }
    return fmt::format("{} is in {}", name, TitlesOf(others));
  }
  for (const int row : ByPresence(*films[0])) names.push_back(NameOfCharacter(*films[0], row));
  return fmt::format("no analysed film lists that name, and {} has {}", TitleOf(*films[0]),
                     SomeOf(names));
}

void GatherLines(const FilmIndex& film, const std::set<int>& speakers, Grounding& grounding) {
  std::vector<Match> speeches;
  bool open = false;
  int unknown = 0;
  for (int index = 0; index < std::ssize(film.entries()); ++index) {
    const Entry& line = film.entries()[index];
    if (line.kind != Entry::Kind::kLine) continue;
    unknown += line.speaker < 0 ? 1 : 0;
    const bool wanted = speakers.contains(line.speaker);
    if (wanted && open &&
        speeches.back().core.Overlap(line.span) > -film.Ticks(kSpeechGapSeconds)) {
      speeches.back().core = speeches.back().core.Hull(line.span);
    } else if (wanted) {
      Match& speech = speeches.emplace_back();
      speech.film = &film;
      speech.entries = {index};
      speech.focus = speech.core = line.span;
    }
    open = wanted;
  }
  for (const Match& speech : speeches) {
    Passage& passage = grounding.passages.emplace_back(FrameMatch(speech, Request::Extent::kLine));
    passage.room = passage.span;
  }
  if (unknown > 0 && !film.has_speaker_tags()) {
    grounding.warnings.push_back(
        fmt::format("{}: the speaker of {} is unknown, so some may be missing", film.id(),
                    Counted(unknown, "line")));
  }
}

void GatherShots(const FilmIndex& film, const std::set<int>& people, Grounding& grounding) {
  std::map<int, std::vector<int>> seen;
  for (int index = 0; index < std::ssize(film.entries()); ++index) {
    const Entry& entry = film.entries()[index];
    if (entry.kind == Entry::Kind::kAppearance && people.contains(entry.speaker))
      seen[film.ShotAt(entry.span.start + entry.span.Length() / 2)].push_back(index);
  }
  for (const auto& [shot, entries] : seen) {
    if (entries.size() >= people.size())
      grounding.passages.push_back(FrameSpan(film, film.shots()[shot], Cite(film, entries[0])));
  }
}

}  // namespace

std::string TitleOf(const FilmIndex& film) {
  const Film& facts = film.memory().film();
  if (!facts.series().empty() && facts.episode() > 0) {
    return fmt::format("{}{} episode {}", facts.series(),
                       facts.season() > 0 ? fmt::format(" season {}", facts.season()) : "",
                       facts.episode());
  }
  return facts.title().empty() ? film.id() : facts.title();
}

std::string TitlesOf(const Films& films) {
  std::vector<std::string> titles;
  for (const FilmIndex* film : films) titles.push_back(TitleOf(*film));
  return SomeOf(titles);
}

std::string NameOfCharacter(const FilmIndex& film, int character) {
  constexpr size_t kMostBytes = 48;
  if (character < 0 || character >= film.memory().characters_size()) return "Voice";
  std::string name(Utf8Prefix(OneLine(film.memory().characters(character).name()), kMostBytes));
  std::erase_if(name, [](char byte) {
    return std::string_view("\"[]|:").find(byte) != std::string_view::npos;
  });
  return name;
}

std::optional<int> CharacterCalled(const FilmIndex& film, const std::string& name) {
  return film.CharacterNamed(NameKeys(name));
}

std::string PrintCast(const FilmIndex& film, const std::vector<std::string>& first, int tokens) {
  constexpr int kMostAliases = 4;
  std::vector<int> rows = ByPresence(film);
  std::ranges::stable_partition(rows, [&](int row) {
    return std::ranges::any_of(
        first, [&](const std::string& name) { return CharacterCalled(film, name) == row; });
  });
  const auto print = [&](int row, bool described) {
    const Character& character = film.memory().characters(row);
    std::string line = "- " + NameOfCharacter(film, row);
    for (int i = 0; i < std::min(character.aliases_size(), kMostAliases); ++i)
      line += fmt::format("{}{}", i == 0 ? ", also " : ", ", Quoted(character.aliases(i), 48));
    if (described && !character.description().empty())
      line += ": " + Quoted(character.description(), 140);
    return line + "\n";
  };
  // Every name comes before any description.
  std::vector<std::string> lines;
  int64_t left = tokens;
  for (const int row : rows) {
    const std::string line = print(row, false);
    if (LikelyTokens(line) > left) break;
    left -= LikelyTokens(lines.emplace_back(line));
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string line = print(rows[i], true);
    left -= LikelyTokens(line) - LikelyTokens(lines[i]);
    if (left < 0) break;
    lines[i] = line;
  }
  if (lines.size() < rows.size())
    lines.push_back(fmt::format("- and {} more\n", rows.size() - lines.size()));
  return fmt::to_string(fmt::join(lines, ""));
}

std::vector<std::string> StrangersIn(const StageWish& wish, const Films& films) {
  if (!std::ranges::all_of(films, HasCastList)) return {};
  std::vector<std::string> names = wish.people;
  std::erase_if(names, [&](const std::string& name) {
    const Keys keys = NameKeys(name);
    return keys.empty() || std::ranges::any_of(films, [&](const FilmIndex* film) {
             return CharacterCalled(*film, name) || !film->Find(keys).empty();
           });
  });
  return names;
}

std::string ExplainStranger(const std::string& name, const Films& films,
                            const Catalogue& catalogue) {
  return fmt::format("{} is not in {}; {}", name, TitlesOf(films),
                     WhereInstead(name, films, catalogue));
}

std::optional<Grounding> GatherByPerson(const StageWish& wish, const Films& films) {
  const bool spoken = wish.kind == StageWish::Kind::kLinesOf;
  if (wish.people.empty() || (!spoken && wish.kind != StageWish::Kind::kAppearancesOf))
    return std::nullopt;
  Grounding grounding;
  // Only the subtitles' own tags can prove that somebody never speaks.
  bool certain = spoken;
  for (const FilmIndex* film : films) {
    std::set<int> people;
    for (const std::string& name : wish.people) {
      if (const std::optional<int> row = CharacterCalled(*film, name)) people.insert(*row);
    }
    certain = certain && film->has_speaker_tags() && !people.empty();
    if (spoken && !people.empty()) GatherLines(*film, people, grounding);
    if (!spoken && people.size() == wish.people.size()) GatherShots(*film, people, grounding);
  }
  if (!grounding.passages.empty()) return grounding;
  if (!certain) return std::nullopt;
  grounding.missing =
      fmt::format("no line of {} is spoken by {}", TitlesOf(films), fmt::join(wish.people, " or "));
  return grounding;
}

}  // namespace cineloom::consult
