#include "agents/story_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>

#include "agents/absence.h"
#include "agents/request.h"
#include "schema/memory.pb.h"
#include "text/sound.h"

namespace cineloom {
namespace {

using FilmList = std::vector<const FilmIndex*>;

// A word this near to one of the film's is no name, whatever its capital.
constexpr float kOrdinaryCosine = 0.8F;
constexpr size_t kMostNamesListed = 5;

bool IsLowerCase(const Term& term) { return term.text[0] >= 'a' && term.text[0] <= 'z'; }

std::string Bare(const Term& term) {
  return term.text.substr(0, std::min(term.text.find("'s"), term.text.find("’s")));
}

// The film's name that sounds like `foreign`: a character's, or a word that always has a capital.
std::optional<std::string> NameSoundingLike(const FilmIndex& film, const std::string& foreign) {
  std::map<std::string, std::string> names;
  for (const FilmIndex::Entry& entry : film.entries()) {
    for (const Word& word : SplitWords(entry.text)) {
      if (word.kind != Word::Kind::kLetters) continue;
      const auto [name, added] =
          names.try_emplace(word.text, entry.text.substr(word.begin, word.end - word.begin));
      if (!word.capital) name->second.clear();
    }
  }
  const std::string sound = SoundOfName(foreign);
  for (const Character& character : film.memory().characters()) {
    if (SoundOfName(character.name()) == sound) return character.name();
  }
  // Fewer consonants would match by chance.
  for (const auto& [folded, name] : names) {
    if (sound.size() > 2 && !name.empty() && SoundOfName(folded) == sound) return name;
  }
  return std::nullopt;
}

std::string CastOf(const FilmList& films) {
  if (films.size() != 1 || films[0]->memory().characters().empty()) return "";
  std::vector<std::string> names;
  for (const Character& character : films[0]->memory().characters()) {
    if (names.size() < kMostNamesListed) names.push_back(character.name());
  }
  return fmt::format("; its characters include {}", fmt::join(names, ", "));
}

class StoryChecker {
 public:
  StoryChecker(const Catalogue& catalogue, const Scope& scope, Embedder& embedder,
               MomentQuery& query)
      : catalogue_(catalogue),
        scope_(scope),
        embedder_(embedder),
        query_(query),
        check_{scope.films, ""} {}

  StoryCheck Run() && {
    for (const Term& person : query_.people) CheckPerson(person);
    for (const MomentQuery::Stranger& stranger : query_.strangers) CheckStranger(stranger);
    for (const Term& quote : query_.quotes) CheckQuote(quote);
    return std::move(check_);
  }

 private:
  // Keeps the films that `have` it. True, and they stay, if there is none.
  template <typename Have>
  bool NoneHas(const Have& have) {
    if (!check_.missing.empty()) return false;
    if (std::ranges::none_of(check_.films, have)) return true;
    std::erase_if(check_.films, std::not_fn(have));
    return false;
  }

  void Object(std::string missing) {
    check_.missing = std::move(missing);
    check_.films.clear();
  }

  void CheckPerson(const Term& person) {
    // "The captain" may be anybody's captain.
    if (IsLowerCase(person)) {
      NoneHas([&](const FilmIndex* film) {
        return film->CharacterNamed(person.keys) || !film->Find(person.keys).empty();
      });
      return;
    }
    if (!NoneHas(
            [&](const FilmIndex* film) { return film->CharacterNamed(person.keys).has_value(); }) ||
        !NoneHas([&](const FilmIndex* film) { return !film->Find(person.keys).empty(); })) {
      return;
    }
    const Names::Bearers* bearers = scope_.names->Find(NameWords(person.text));
    Object(bearers == nullptr
               ? fmt::format("{} is not in {}", Bare(person), ListFilms(check_.films))
               : fmt::format("{} is a character of {}, not of {}", Bare(person),
                             fmt::join(bearers->casts, ", "), ListFilms(check_.films)));
  }

  bool IsOrdinaryIn(const FilmIndex& film, const Term& term) {
    const FilmMeanings* meanings = catalogue_.BeatsOf(film).meanings();
    if (meanings == nullptr) return false;
    return std::ranges::any_of(meanings->words.Compare(embedder_.Word(term.text)),
                               [](float cosine) { return cosine >= kOrdinaryCosine; });
  }

  bool Respell(const FilmIndex& film, const Term& foreign) {
    const std::optional<std::string> name = NameSoundingLike(film, foreign.text);
    if (!name) return false;
    const Term term = MakeTerm(*name, Vocabulary::BuiltIn().Words(*name), Term::Kind::kProper);
    if (film.CharacterNamed(term.keys)) {
      query_.people.push_back(term);
      return true;
    }
    query_.words.push_back(term);
    query_.roles.emplace_back();
    return true;
  }

  void CheckStranger(const MomentQuery::Stranger& stranger) {
    const Term& term = stranger.term;
    const auto holds = [&](const FilmIndex* film) { return !film->Find(term.keys).empty(); };
    if (stranger.doubtful) {
      const auto explains = [&](const FilmIndex* film) {
        return holds(film) || IsOrdinaryIn(*film, term) || (query_.chinese && Respell(*film, term));
      };
      // A plural needs no article, so it may be any noun.
      const bool plural = Bare(term).ends_with('s') && Bare(term) == term.text &&
                          embedder_.Familiarity(term.text) > 0.5F;
      if (plural || !check_.missing.empty() || std::ranges::any_of(check_.films, explains)) return;
    } else if (!NoneHas(holds)) {
      if (stranger.acts) CheckActor(term);
      return;
    }
    Object(fmt::format("{} is not an analysed film, and nobody and nothing in {} has that name{}",
                       Bare(term), ListFilms(check_.films), CastOf(check_.films)));
  }

  // Where every line has its speaker, somebody who is only talked about does nothing.
  void CheckActor(const Term& term) {
    const auto may_appear = [&](const FilmIndex* film) {
      return !film->has_speaker_tags() ||
             std::ranges::any_of(film->Find(term.keys), [&](const FilmIndex::Hit& hit) {
               return film->entries()[hit.entry].kind == FilmIndex::Entry::Kind::kDescription;
             });
    };
    if (!NoneHas(may_appear)) return;
    const FilmIndex& film = *check_.films[0];
    Object(fmt::format("{} is spoken of in {}, but never speaks or is seen. The nearest is {}",
                       Bare(term), film.id(), Cite(film, film.Find(term.keys)[0].entry)));
  }

  void CheckQuote(const Term& quote) {
    const auto readable = [&](const FilmIndex* film) { return film->HasTextIn(quote.script, ""); };
    // A translation is found by its meaning.
    if (std::ranges::none_of(check_.films, readable) ||
        !NoneHas([&](const FilmIndex* film) { return !film->Find(quote.keys).empty(); })) {
      return;
    }
    query_.misquoted = quote;
  }

  const Catalogue& catalogue_;
  const Scope& scope_;
  Embedder& embedder_;
  MomentQuery& query_;
  StoryCheck check_;
};

}  // namespace

StoryCheck CheckStory(const Catalogue& catalogue, const Scope& scope, Embedder& embedder,
                      MomentQuery& query) {
  return StoryChecker(catalogue, scope, embedder, query).Run();
}

}  // namespace cineloom
