#include "agents/grounding.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "agents/absence.h"
#include "base/error.h"
#include "base/time.h"

namespace cineloom {
namespace {

using Unit = Position::Unit;

// "Every" takes the matches whose coverage is within this of the best.
constexpr double kEqualCoverage = 0.05;
// Parts with no more terms than this are the items of a list.
constexpr size_t kListItemTerms = 3;
// A label is a cue this short, and a labelled film has one for at least every so many shots.
constexpr size_t kLabelWords = 3;
constexpr size_t kShotsPerNumberedLabel = 4;
constexpr size_t kShotsPerNamedLabel = 20;
constexpr int kMostRepeatedPassages = 10000;

void Append(Grounding more, Grounding& grounding) {
  std::ranges::move(more.passages, std::back_inserter(grounding.passages));
  std::ranges::move(more.warnings, std::back_inserter(grounding.warnings));
  if (!grounding.missing.empty() && !more.missing.empty()) grounding.missing += "; ";
  grounding.missing += more.missing;
}

Grounding Missing(std::string reason) { return {{}, std::move(reason), {}}; }

// A name with a capital means the character, even in a corpus that has it as a word elsewhere.
bool IsOutcast(const FilmIndex& film, const Request& request, const Scope& scope) {
  return std::ranges::any_of(request.terms, [&](const Term& term) {
    const auto casts = [&](const FilmIndex* one) {
      return one->CharacterNamed(term.keys).has_value();
    };
    const bool lower_case = term.text[0] >= 'a' && term.text[0] <= 'z';
    return term.IsCharacter() && !lower_case && !casts(&film) &&
           std::ranges::any_of(scope.films, casts);
  });
}

bool Covers(std::span<const Passage> passages, const Match& match) {
  return std::ranges::any_of(passages, [&](const Passage& passage) {
    return passage.film == match.film &&
           2 * passage.core.Overlap(match.focus) > match.focus.Length();
  });
}

// Best first.
std::vector<Match> Rank(const Request& request, const Scope& scope) {
  std::vector<Match> matches;
  for (const FilmIndex* film : scope.films) {
    if (IsOutcast(*film, request, scope)) continue;
    std::ranges::move(Search(*film, request), std::back_inserter(matches));
  }
  for (Match& match : matches) {
    // The first only breaks a tie; the second outweighs any likeness.
    if (Covers(scope.used, match)) match.likeness -= 1e-6;
    if (Covers(scope.excluded, match)) match.likeness -= 0.15;
  }
  std::ranges::stable_sort(matches, std::greater(), [](const Match& match) {
    return std::pair(match.convincing, match.Score());
  });
  return matches;
}

// In the films' order, with those that overlap made one.
std::vector<Passage> FrameAll(const std::vector<Match>& matches, const Request& request,
                              const Scope& scope) {
  std::vector<Passage> all;
  for (const Match& match : matches) {
    if (match.convincing && match.coverage >= matches[0].coverage - kEqualCoverage) {
      all.push_back(FrameMatch(match, request.extent));
    }
  }
  std::ranges::stable_sort(all, {}, [&](const Passage& passage) {
    return std::pair(std::ranges::find(scope.films, passage.film), passage.span.start);
  });
  std::vector<Passage> merged;
  for (Passage& passage : all) {
    Passage* last = merged.empty() ? nullptr : &merged.back();
    if (last == nullptr || last->film != passage.film || last->core.Overlap(passage.core) <= 0) {
      merged.push_back(std::move(passage));
      continue;
    }
    last->core = last->core.Hull(passage.core);
    last->Show(last->span.Hull(passage.span));
  }
  return merged;
}

Grounding GroundWords(const Request& request, const Scope& scope) {
  std::vector<Match> matches = Rank(request, scope);

  if (request.spoken && std::ranges::all_of(request.terms, &Term::IsCharacter)) {
    std::erase_if(matches, [](const Match& match) { return !match.film->has_speakers(); });
  }
  if (matches.empty() || !matches[0].convincing) {
    return Missing(ExplainAbsence(request, scope, matches.empty() ? nullptr : matches.data()));
  }
  const Match& best = matches[0];
  Grounding grounding;
  grounding.passages = {FrameMatch(best, request.extent)};
  // A label may itself say "third".
  if (request.every || (request.occurrence != 0 && !best.label)) {
    const std::vector<Passage> all = FrameAll(matches, request, scope);
    const auto nth =
        static_cast<size_t>(request.occurrence + (request.occurrence < 0 ? std::ssize(all) : -1));
    if (request.every) {
      grounding.passages = all;
    } else if (nth < all.size()) {
      grounding.passages = {all[nth]};
    } else {
      grounding.warnings.push_back(
          fmt::format("\"{}\" has only {} matches; the best was taken", request.text, all.size()));
    }
  }
  if (!best.missing.empty()) {
    grounding.warnings.push_back(fmt::format("the footage chosen for \"{}\" has no mention of {}",
                                             request.text, ListWords(best.missing)));
  }
  if (!best.distant.empty()) {
    grounding.warnings.push_back(
        fmt::format("the footage chosen for \"{}\" may lack {}, found only some way off",
                    request.text, ListWords(best.distant)));
  }
  const bool unsure = request.spoken && !best.film->has_speaker_tags() &&
                      std::ranges::any_of(best.film->LinesIn(best.focus),
                                          [](const auto* line) { return line->speaker < 0; });
  const bool unchecked = std::ranges::any_of(request.terms, [&](const Term& term) {
    const auto character = term.IsCharacter() ? best.film->CharacterNamed(term.keys) : std::nullopt;
    return character && (unsure || !best.film->CanPlace(*character, request.spoken));
  });
  if (unchecked) {
    grounding.warnings.push_back(
        fmt::format("who speaks or appears in \"{}\" was not checked: {} names no speakers there",
                    request.text, best.film->id()));
  }
  return grounding;
}

// Whether the film's cues use the words of a position as labels: "shot 1", "shot 2" or "opening".
// Dialogue that merely holds them, as "he shot two" does, is too small a part of its film.
bool UsesLabel(const FilmIndex& film, const Keys& label) {
  if (label.empty()) return false;
  const size_t shots = film.shots().size();
  const auto is_label = [&](const FilmIndex::Hit& hit) {
    return film.entries()[hit.entry].words.size() <= kLabelWords;
  };
  if (label.size() == 1)
    return shots <= kShotsPerNamedLabel * std::ranges::count_if(film.Find(label), is_label);
  size_t uses = 0;
  for (size_t number = 0; number <= shots; ++number)
    uses += film.Find({label[0], std::to_string(number)}).size();
  return shots <= kShotsPerNumberedLabel * uses || std::ranges::any_of(film.Find(label), is_label);
}

Grounding GroundLabels(const Request& request, const Position& position, const Scope& scope) {
  Grounding grounding;
  for (const int number : position.numbers) {
    Request words = request;
    words.wording = position.label;
    if (words.wording.size() > 1) words.wording.back() = std::to_string(number);
    words.terms = {{.keys = words.wording, .text = request.text, .kind = Term::Kind::kQuote}};
    Append(GroundWords(words, scope), grounding);
    if (!grounding.missing.empty()) break;
  }
  return grounding;
}

// The range, taken from the start of `whole`. It may reach beyond it.
Span Measure(const FilmIndex& film, TimeRange times, Span whole) {
  if (times.shares) {
    const auto at = [&](double share) -> int64_t {
      return whole.start + std::llround(share * static_cast<double>(whole.Length()));
    };
    return {at(times.start), at(times.end)};
  }
  return {film.Ticks(times.start) + (times.start < 0 ? whole.end : whole.start),
          film.Ticks(times.end) + whole.start};
}

Grounding GroundTimes(TimeRange times, const FilmIndex& film) {
  if (times.end <= times.start) {
    throw Error(ErrorKind::kBadInput,
                "a time range ends before it starts; give the earlier time first");
  }
  const Span whole = film.Whole();
  const Span asked = Measure(film, times, whole);
  const std::string ends =
      fmt::format("{} ends at {}", film.id(), FormatClock(film.Seconds(whole.end)));
  const Span span = asked.Within(whole);
  if (span.Length() <= 0) return Missing(ends + ", before the time asked for");
  Grounding grounding;
  grounding.passages = {
      FrameSpan(film, span,
                fmt::format("asked for by time: {} to {}", FormatClock(film.Seconds(span.start)),
                            FormatClock(film.Seconds(span.end))))};
  grounding.passages[0].exact = true;
  if (asked.start < whole.start || (asked.end > whole.end && std::isfinite(times.end))) {
    grounding.warnings.push_back(ends + ", so the time range was cut short");
  }
  return grounding;
}

Grounding GroundNumbers(const Position& position, const FilmIndex& film) {
  const bool scenes = position.unit == Unit::kScene && !position.numbers.empty();
  const std::vector<Span>& spans = scenes ? film.scenes() : film.shots();
  const char* unit = scenes ? "scene" : "shot";
  const auto count = static_cast<int>(spans.size());
  std::vector<int> numbers = position.numbers;
  for (int number = 1; position.numbers.empty() && number <= count; number += position.step) {
    numbers.push_back(number);
  }
  Grounding grounding;
  for (const int asked : numbers) {
    const int number = asked < 0 ? count + 1 + asked : asked;
    if (number < 1 || number > count) {
      return Missing(fmt::format("{0} has no {1} {2}: its {1}s are numbered from 1 to {3}",
                                 film.id(), unit, number, count));
    }
    grounding.passages.push_back(
        FrameSpan(film, spans[number - 1],
                  fmt::format("asked for by position: {} {} of {}", unit, number, count)));
    Passage& passage = grounding.passages.back();
    passage.room = passage.span.Hull(film.scenes()[film.SceneAt(passage.span.start)]);
  }
  return grounding;
}

Grounding GroundPosition(const Request& request, const Position& position, const Scope& scope) {
  const auto labelled = [&](const FilmIndex* film) { return UsesLabel(*film, position.label); };
  if (std::ranges::any_of(scope.films, labelled)) return GroundLabels(request, position, scope);
  for (const Term& term : request.terms) {
    const auto holds = [&](const FilmIndex* film) { return !film->Find(term.keys).empty(); };
    if (term.kind == Term::Kind::kProper && std::ranges::none_of(scope.films, holds)) {
      return Missing(
          fmt::format(R"("{}" is neither an analysed film nor named in one)", term.text));
    }
  }
  if (scope.films.size() > 1 && !scope.chosen && !request.every) {
    throw Error(
        ErrorKind::kBadInput,
        fmt::format(
            R"("{}" could mean any of {}; name the film in quotation marks, or say "of each film")",
            request.text, ListFilms(scope.films)));
  }
  Grounding grounding;
  for (const FilmIndex* film : scope.films) {
    Append(position.unit == Unit::kSecond ? GroundTimes(position.times, *film)
                                          : GroundNumbers(position, *film),
           grounding);
  }
  return grounding;
}

// Whether "A, B and C" names several things, rather than describing one.
bool IsList(const std::vector<Request>& parts, const Scope& scope) {
  const Request whole = Join(parts);
  std::set<Keys> distinct;
  for (const Term& term : whole.terms) distinct.insert(term.keys);
  const auto best = [&](const Request& request) {
    const std::vector<Match> matches = Rank(request, scope);
    const bool complete = !matches.empty() && matches[0].convincing && matches[0].missing.empty();
    return complete ? std::optional(matches[0]) : std::nullopt;
  };
  const std::optional<Match> match = best(whole);
  if (match && match->entries.size() == 1 && match->distant.empty() &&
      distinct.size() == whole.terms.size())
    return false;
  const auto item = [](const Request& part) {
    return part.terms.size() <= kListItemTerms &&
           std::ranges::none_of(part.terms, &Term::IsCharacter);
  };
  const auto self_contained = [&](const Request& part) {
    return (part.every || !std::ranges::all_of(part.terms, &Term::IsCharacter)) && best(part);
  };
  return std::ranges::all_of(parts, item) || std::ranges::all_of(parts, self_contained);
}

// Empty at that end of the film.
Span SpanBeside(const FilmIndex& film, Span span, const Beside& beside) {
  const Span side = beside.after ? Span{span.end, film.Whole().end} : Span{0, span.start};
  if (!beside.unit) return side;
  const bool shots = beside.unit == Unit::kShot;
  const int64_t edge = beside.after ? span.end - 1 : span.start;
  const int next = (shots ? film.ShotAt(edge) : film.SceneAt(edge)) + (beside.after ? 1 : -1);
  const std::vector<Span>& spans = shots ? film.shots() : film.scenes();
  return next >= 0 && next < std::ssize(spans) ? spans[next] : Span{};
}

Grounding GroundRequest(const Request& request, const Scope& scope) {
  Grounding grounding = request.position ? GroundPosition(request, *request.position, scope)
                                         : GroundWords(request, scope);
  for (Passage& passage : grounding.passages) {
    if (request.beside) {
      const Span span = SpanBeside(*passage.film, passage.span, *request.beside);
      const char* side = request.beside->after ? "after" : "before";
      if (span.Length() <= 0)
        return Missing(
            fmt::format("{} has nothing {} {}", passage.film->id(), side, passage.evidence));
      passage = FrameSpan(*passage.film, span, fmt::format("{} {}", side, passage.evidence));
    }
    passage.stage = request.text;
    if (request.window)
      passage.Confine(Measure(*passage.film, *request.window, passage.span).Within(passage.span));
  }
  return grounding;
}

}  // namespace

Grounding GroundByPosition(const Request& request, const Scope& scope) {
  return GroundRequest(request, scope);
}

Grounding GroundByWords(const Stage& stage, const Scope& scope) {
  Grounding grounding;
  if (stage.parts.size() == 1 || !IsList(stage.parts, scope)) {
    grounding = GroundRequest(Join(stage.parts), scope);
  } else {
    for (Request part : stage.parts) {
      // "All A and B" means all of each.
      part.every |= stage.parts[0].every;
      Append(GroundRequest(part, scope), grounding);
    }
  }
  return grounding;
}

Grounding Arrange(const Stage& stage, Grounding grounding) {
  if (stage.reversed) std::ranges::reverse(grounding.passages);
  const std::vector<Passage> once = grounding.passages;
  if (stage.plays > 1 && stage.plays * std::ssize(once) > kMostRepeatedPassages) {
    throw Error(
        ErrorKind::kBadInput,
        fmt::format("the repeats would make over {} clips; ask for fewer", kMostRepeatedPassages));
  }
  for (int play = 1; play < stage.plays; ++play)
    std::ranges::copy(once, std::back_inserter(grounding.passages));
  return grounding;
}

}  // namespace cineloom
