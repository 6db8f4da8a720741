#include "agents/film_choice.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "agents/catalogue.h"
#include "schema/job.pb.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using Strings = std::vector<std::string>;

// One film may take many of the hits.
constexpr int kShortlistHits = 100;

}  // namespace

Strings FilmsCasting(const Catalogue& catalogue, const AllowedFilms& allowed,
                     const Request& request) {
  const Names& names = catalogue.names();
  std::set<std::string> films;
  for (const Term& term : request.terms) {
    // In lower case, a name may be meant as a word.
    if (!term.IsCharacter() || (term.text[0] >= 'a' && term.text[0] <= 'z')) continue;
    if (const Names::Bearers* bearers = names.Find(NameWords(term.text))) {
      films.insert(bearers->casts.begin(), bearers->casts.end());
    }
  }
  std::erase_if(films, [&](const std::string& id) { return !allowed.Has(id); });
  return {films.begin(), films.end()};
}

AllowedFilms::AllowedFilms(const Catalogue& catalogue, const Instruction& instruction)
    : chosen_(!instruction.sources().empty()) {
  for (const std::string& source : instruction.sources()) {
    const Names::Bearers* named = catalogue.names().Find(NameWords(source));
    if (std::ranges::count(catalogue.film_ids(), source) > 0) {
      Add(source);
    } else if (named != nullptr && !named->films.empty()) {
      for (const std::string& id : named->films) Add(id);
    } else {
      unknown_.push_back(source);
    }
  }
  if (chosen_) return;
  for (const std::string& id : catalogue.film_ids()) Add(id);
}

void AllowedFilms::Add(const std::string& id) {
  if (members_.insert(id).second) ids_.push_back(id);
}

Shortlist ShortlistFilms(const Catalogue& catalogue, const AllowedFilms& allowed,
                         const Request& request, bool exact) {
  const Strings casting = FilmsCasting(catalogue, allowed, request);
  const Strings& candidates = casting.empty() ? allowed.ids() : casting;
  if (candidates.size() <= kShortlistFilms || !catalogue.aids().search) {
    return {candidates, candidates,
            casting.empty() ? "all that there are" : "those that cast its characters"};
  }
  const std::set<std::string> wanted(candidates.begin(), candidates.end());
  Strings films;
  const auto look_for = [&](const std::string& text) {
    for (const SearchHit& hit : catalogue.aids().search({.text = text,
                                                         .limit = kShortlistHits,
                                                         .films = casting,
                                                         .exact = exact,
                                                         .most_films = kShortlistFilms})) {
      if (films.size() < kShortlistFilms && wanted.contains(hit.film) &&
          std::ranges::count(films, hit.film) == 0) {
        films.push_back(hit.film);
      }
    }
  };
  look_for(request.text);
  // To the search, words such as "show" are sought too, and weigh against films that lack them.
  std::string terms;
  for (const Term& term : request.terms) terms += (terms.empty() ? "" : " ") + term.text;
  if (films.size() < kShortlistFilms && !terms.empty() && terms != request.text) look_for(terms);
  return {films, candidates, "those with the best hits in the index"};
}

void OrderEpisodes(std::vector<const FilmIndex*>& films) {
  std::map<std::string, size_t> series_places;
  std::map<const FilmIndex*, std::tuple<size_t, int, int>> places;
  for (size_t i = 0; i < films.size(); ++i) {
    const Film& film = films[i]->memory().film();
    // Files named only "S01E02" are a series without a name.
    const size_t place =
        film.episode() > 0 ? series_places.try_emplace(film.series(), i).first->second : i;
    places.try_emplace(films[i], place, film.season(), film.episode());
  }
  std::ranges::stable_sort(films, {}, [&](const FilmIndex* film) { return places.at(film); });
}

}  // namespace cineloom
