#include "search/searcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "search/folding.h"
#include "search/loading.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// So many matches are ranked at first, of which most are folded or left out.
constexpr size_t kLeastMatches = 256;
constexpr size_t kMatchesPerHit = 8;

search::Key CharacterOf(const SearchQuery& query, const search::Question& question) {
  if (query.character.empty()) return 0;
  const search::Key name = search::KeyOfName(query.character);
  const auto has_name = [&](const search::IndexedFilm* film) {
    return std::ranges::count(film->text.names, name) > 0;
  };
  if (question.films.empty() || std::ranges::any_of(question.films, has_name)) return name;
  throw Error(ErrorKind::kUsage,
              fmt::format("there is no character {}; `cineloom inspect` lists a film's characters",
                          QuoteValue(query.character)));
}

std::vector<HitKind> KindsOf(const SearchQuery& query) {
  std::vector<HitKind> kinds;
  for (size_t i = 0; i < kHitKindNames.size(); ++i) {
    const auto kind = static_cast<HitKind>(i);
    if (query.kinds.empty() || std::ranges::count(query.kinds, kind) > 0) kinds.push_back(kind);
  }
  return kinds;
}

}  // namespace

struct Searcher::State {
  Encoders encoders;
  search::LoadedCorpus corpus;
  std::unordered_set<search::Key> names;
};

Searcher::Searcher(const std::filesystem::path& archives, Encoders encoders,
                   const SearchOptions& options)
    : state_(std::make_unique<State>()) {
  state_->encoders = std::move(encoders);
  state_->corpus = search::LoadCorpus(archives, state_->encoders, options);
  for (const search::IndexedFilm& film : state_->corpus.films)
    state_->names.insert(film.text.names.begin(), film.text.names.end());
}

Searcher::~Searcher() = default;

std::vector<std::string> Searcher::FilmIds() const {
  std::vector<std::string> ids;
  for (const search::IndexedFilm& film : state_->corpus.films) ids.push_back(film.id);
  return ids;
}

const std::vector<std::string>& Searcher::failures() const { return state_->corpus.failures; }

const std::string& Searcher::unsaved() const { return state_->corpus.unsaved; }

std::vector<SearchHit> Searcher::Search(const SearchQuery& query) const {
  search::Question question;
  question.films = search::SelectFilms(state_->corpus.films, query.films);
  question.kinds = KindsOf(query);
  question.character = CharacterOf(query, question);
  question.words = search::ParseQuery(OneLine(query.text), state_->names);
  if (question.words.terms.empty() || question.films.empty() || query.limit < 1) return {};

  const Encoders& encoders = state_->encoders;
  if (encoders.text.embed) {
    question.meaning = {search::Probe(encoders.text_query.embed(question.words.sense)),
                        encoders.text.threshold};
  }
  if (encoders.picture.embed && std::ranges::count(question.kinds, HitKind::kShot) > 0) {
    question.picture = {search::Probe(encoders.picture_query.embed(question.words.sense)),
                        encoders.picture.threshold};
  }

  const auto limit = static_cast<size_t>(query.limit);
  for (size_t count = std::max(kLeastMatches, kMatchesPerHit * limit);; count *= kMatchesPerHit) {
    const std::vector<search::Match> matches = search::Rank(question, count);
    std::vector<SearchHit> hits = search::FoldMatches(question, matches, limit);
    if (hits.size() == limit || matches.size() < count) return hits;
  }
}

}  // namespace cineloom
