#include "agents/absence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"

namespace cineloom {
namespace {

using Films = std::vector<const FilmIndex*>;

// The films in which each of the request's characters could be.
Films NarrowByCast(const Request& request, Films films, const Term*& stranger) {
  for (const Term& term : request.terms) {
    if (!term.IsCharacter()) continue;
    Films cast = films;
    std::erase_if(cast, [&](const FilmIndex* film) { return !film->CharacterNamed(term.keys); });
    const auto mentions = [&](const FilmIndex* film) { return !film->Find(term.keys).empty(); };
    if (!cast.empty()) {
      films = cast;
    } else if (std::ranges::none_of(films, mentions)) {
      stranger = &term;
      break;
    }
  }
  return films;
}

// Whether the request has words of the vocabulary that are not Chinese.
bool IsEnglish(const Request& request) {
  return std::ranges::any_of(request.wording, [](const std::string& key) {
    return key.size() > 2 && static_cast<unsigned char>(key[0]) < 0x80 &&
           Vocabulary::BuiltIn().Find(key) != nullptr;
  });
}

// Whether the film has text in the language of some term, names and numbers aside.
bool CanSearch(const FilmIndex& film, const Request& request) {
  bool worded = false;
  for (const Term& term : request.terms) {
    if (term.IsCharacter() || term.script == 0) continue;
    worded = true;
    const bool english = term.kind != Term::Kind::kQuote && IsEnglish(request);
    if (film.HasTextIn(term.script, english ? "en" : "")) return true;
  }
  return !worded && !film.entries().empty();
}

}  // namespace

void RequireEvidence(const Request& request, const Films& films) {
  const auto fail = [&](std::string_view cause) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("cannot look for \"{}\": {}", request.text, cause));
  };
  if (std::ranges::all_of(films, [](const FilmIndex* film) { return film->entries().empty(); })) {
    fail(
        fmt::format("there are no subtitles or descriptions for {}; put NAME.srt or "
                    "NAME.descriptions.vtt beside the film and analyse it again, or ask for shots "
                    "by number or time",
                    ListFilms(films)));
  }
  if (std::ranges::none_of(films,
                           [&](const FilmIndex* film) { return CanSearch(*film, request); })) {
    fail(fmt::format(
        "there is no text in that language for {}; use the language of the subtitles, or "
        "add NAME.LANG.srt and analyse the film again, or get the model that reads other languages "
        "with `cineloom models fetch`",
        ListFilms(films)));
  }
  if (request.vague)
    fail("it holds nothing to search for; add words that are said or described there");
  const bool only_names = std::ranges::all_of(request.terms, [&](const Term& term) {
    return term.IsCharacter() && films[0]->CharacterNamed(term.keys);
  });
  if (only_names && std::ranges::none_of(films, [&](const FilmIndex* film) {
        return std::ranges::all_of(request.terms, [&](const Term& term) {
          const std::optional<int> character = film->CharacterNamed(term.keys);
          return character && film->CanPlace(*character, request.spoken);
        });
      })) {
    fail(fmt::format(
        fmt::runtime(request.spoken
                         ? "nothing says who speaks there in {}; add subtitles "
                           "with <v Name> tags and analyse the film again, or merge their voice "
                           "into them with `cineloom name`"
                         : "nothing says where that character is in {}; give the cast their "
                           "picture and analyse the film with the profile standard, name them with "
                           "`cineloom name`, or add NAME.descriptions.vtt"),
        ListFilms(films)));
  }
}

std::string ListFilms(const Films& films) {
  if (films.size() > 4) return fmt::format("{} films", films.size());
  std::string list;
  for (const FilmIndex* film : films) list += (list.empty() ? "" : ", ") + film->id();
  return list;
}

std::string ListWords(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) {
    list += fmt::format(fmt::runtime(word.starts_with('"') ? "{}{}" : "{}\"{}\""),
                        list.empty() ? "" : ", ", word);
  }
  return list;
}

std::string ExplainAbsence(const Request& request, const Scope& scope, const Match* nearest) {
  const Term* stranger = nullptr;
  const Films films = NarrowByCast(request, scope.films, stranger);
  const Names::Bearers* bearers =
      stranger == nullptr ? nullptr : scope.names->Find(NameWords(stranger->text));
  if (bearers != nullptr) {
    return fmt::format("{} is a character of {}, not of {}", stranger->text,
                       fmt::join(bearers->casts, ", "), ListFilms(films));
  }
  RequireEvidence(request, films);

  std::vector<std::string> absent;
  for (const Term& term : request.terms) {
    const auto holds = [&](const FilmIndex* film) {
      return film->CharacterNamed(term.keys) || !film->Find(term.keys).empty();
    };
    if (std::ranges::none_of(films, holds)) absent.push_back(term.text);
  }
  std::string reason = fmt::format("nothing in {} matches \"{}\"", ListFilms(films), request.text);
  if (!absent.empty()) {
    reason += ": no line or description has " + ListWords(absent);
  } else if (request.terms.size() > 1) {
    reason += ": its words and characters are never found together";
  }
  if (nearest != nullptr && std::ranges::count(films, nearest->film) > 0) {
    reason += fmt::format(". The nearest is in {}, {}", nearest->film->id(),
                          Cite(*nearest->film, nearest->entries[0]));
  }
  Films unsearched = films;
  std::erase_if(unsearched, [&](const FilmIndex* film) { return CanSearch(*film, request); });
  if (!unsearched.empty())
    reason += ". There is no text, or none in that language, for " + ListFilms(unsearched);
  return reason;
}

}  // namespace cineloom
