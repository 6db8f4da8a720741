#include "search/searcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "search/folding.h"
#include "search/library.h"
#include "search/prospects.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Hits = std::vector<SearchHit>;

// So many matches are ranked at first, of which most are folded or left out.
constexpr size_t kLeastMatches = 256;
constexpr size_t kMatchesPerHit = 8;

// Unless it is exact, a search that has its hits loads no more than so many films for each of them.
constexpr size_t kMostFilmsPerHit = 8;

std::vector<HitKind> KindsOf(const SearchQuery& query) {
  std::vector<HitKind> kinds;
  for (size_t i = 0; i < kHitKindNames.size(); ++i) {
    const auto kind = static_cast<HitKind>(i);
    if (query.kinds.empty() || std::ranges::count(query.kinds, kind) > 0) kinds.push_back(kind);
  }
  return kinds;
}

Hits BestHits(const search::Question& question, size_t limit) {
  for (size_t count = std::max(kLeastMatches, kMatchesPerHit * limit);; count *= kMatchesPerHit) {
    const std::vector<search::Match> matches = search::Rank(question, count);
    Hits hits = search::FoldMatches(question, matches, limit);
    if (hits.size() == limit || matches.size() < count) return hits;
  }
}

// Loads films in the order of what the corpus index expects of them, until no other can do better.
// Their hits are ranked as if all were loaded.
class ShortlistSearch {
 public:
  ShortlistSearch(const search::Library& library, const SearchQuery& query,
                  search::Question question)
      : library_(library), query_(query), question_(std::move(question)) {}

  Hits Run(std::span<const size_t> indexed, std::vector<size_t> others) && {
    using Reach = search::Prospector::Reach;
    const search::Prospector prospector(library_.index(), question_, indexed);
    search::WordCounts counts = prospector.counts();
    for (const search::IndexedFilm* film : library_.Load(others))
      counts.Add(film->text, question_.words);
    question_.counts = std::move(counts);
    const search::Scoring scoring(question_);
    films_ = std::move(others);
    // The index can tell little of where a phrase is.
    const bool exact = query_.exact || !question_.words.phrases.empty();
    if (!exact) Follow(prospector.Find(scoring, Reach::kNear), kMostFilmsPerHit * Wanted());
    if (!Bar()) Follow(prospector.Find(scoring, Reach::kAll), indexed.size());
    return std::move(hits_);
  }

 private:
  size_t Wanted() const {
    return query_.most_films > 0 ? std::min(query_.most_films, query_.limit) : query_.limit;
  }

  // The score to beat; nothing while hits are lacking.
  std::optional<float> Bar() const {
    std::set<std::string_view> films;
    for (const SearchHit& hit : hits_) {
      films.insert(hit.film);
      if (std::ssize(films) == query_.most_films) return hit.score;
    }
    return std::ssize(hits_) == query_.limit ? std::optional(hits_.back().score) : std::nullopt;
  }

  void Follow(std::vector<search::Prospect> prospects, size_t most) {
    const std::set<size_t> taken(films_.begin(), films_.end());
    std::erase_if(prospects, [&](const auto& prospect) { return taken.contains(prospect.film); });
    size_t next = 0;
    const auto is_worth_loading = [&](std::optional<float> bar) {
      return next < prospects.size() && (!bar || (next < most && prospects[next].most >= *bar));
    };
    do {
      // Each round ranks all again, so each takes twice as many.
      const size_t end = std::max(2 * next, Wanted());
      for (const std::optional<float> bar = Bar(); next < end && is_worth_loading(bar); ++next)
        films_.push_back(prospects[next].film);
      question_.films = library_.Load(films_);
      hits_ = BestHits(question_, query_.limit);
    } while (is_worth_loading(Bar()));
  }

  const search::Library& library_;
  const SearchQuery& query_;
  search::Question question_;
  std::vector<size_t> films_;
  Hits hits_;
};

}  // namespace

struct Searcher::State {
  State(const ArchiveCorpus& corpus, std::shared_ptr<const search::CorpusIndex> index,
        Encoders models, const SearchOptions& options)
      : encoders(std::move(models)), library(corpus, std::move(index), encoders, options) {
    if (options.films.empty() && library.loaded() > search::CorpusIndex::kMostFilmsWithout) {
      advice = fmt::format(
          "the corpus index lacks {0} films or their embeddings, which makes searching slow; to "
          "add them, run "
          "`cineloom analyze {1} --out {1} --stages index`",
          library.loaded(), Printable(corpus.folder()));
    }
  }

  Encoders encoders;
  search::Library library;
  std::string advice;
};

Searcher::Searcher(const std::filesystem::path& archives, Encoders encoders,
                   const SearchOptions& options) {
  const ArchiveCorpus corpus(archives);
  state_ = std::make_unique<State>(corpus,
                                   options.shortlists ? search::CorpusIndex::Open(corpus) : nullptr,
                                   std::move(encoders), options);
}

Searcher::Searcher(const ArchiveCorpus& corpus, std::shared_ptr<const search::CorpusIndex> index,
                   Encoders encoders, const SearchOptions& options)
    : state_(std::make_unique<State>(corpus, std::move(index), std::move(encoders), options)) {}

Searcher::~Searcher() = default;

std::vector<std::string> Searcher::FilmIds() const {
  std::vector<std::string> ids;
  for (const size_t film : state_->library.Select({})) ids.push_back(state_->library.IdOf(film));
  return ids;
}

std::vector<std::string> Searcher::failures() const { return state_->library.failures(); }

std::string Searcher::unsaved() const { return state_->library.unsaved(); }

size_t Searcher::loaded() const { return state_->library.loaded(); }

const std::string& Searcher::advice() const { return state_->advice; }

std::vector<SearchHit> Searcher::Search(const SearchQuery& query) const {
  const search::Library& library = state_->library;
  const std::vector<size_t> films = library.Select(query.films);
  search::Question question;
  question.kinds = KindsOf(query);
  question.character = search::KeyOfName(query.character);
  if (!query.character.empty() && !films.empty() && !library.Casts(films, question.character)) {
    throw Error(
        ErrorKind::kUsage,
        fmt::format("there is no character {}; `cineloom inspect` lists a film's characters",
                    QuoteValue(query.character)));
  }
  question.words = search::ParseQuery(OneLine(query.text), library.names());
  if (question.words.terms.empty() || films.empty() || query.limit < 1) return {};

  const Encoders& encoders = state_->encoders;
  if (encoders.text.embed) {
    question.meaning = {search::Probe(encoders.text_query.embed(question.words.sense)),
                        encoders.text.threshold};
  }
  if (encoders.picture.embed && std::ranges::count(question.kinds, HitKind::kShot) > 0) {
    question.picture = {search::Probe(encoders.picture_query.embed(question.words.sense)),
                        encoders.picture.threshold};
  }

  std::vector<size_t> indexed;
  std::vector<size_t> others;
  for (const size_t film : films) (library.IsIndexed(film) ? indexed : others).push_back(film);
  if (indexed.size() > search::CorpusIndex::kMostFilmsWithout) {
    try {
      return ShortlistSearch(library, query, question).Run(indexed, std::move(others));
    } catch (const search::UnusableIndex&) {  // NOLINT(bugprone-empty-catch): all are loaded.
    }
  }
  question.films = library.Load(films);
  return BestHits(question, query.limit);
}

}  // namespace cineloom
