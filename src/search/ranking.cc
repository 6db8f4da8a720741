#include "search/ranking.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "search/phrases.h"

namespace cineloom::search {
namespace {

// Words alone find an entry that has this share of the query's, weighed by rarity, or of a long
// query as much as this many of its words. Names do not count, unless there is nothing else.
constexpr float kEnoughCoverage = 0.5F;
constexpr float kEnoughWords = 1.2F;
// With this share of that, this share of a model's threshold is enough.
constexpr float kPartCoverage = 0.6F;
constexpr float kPartThreshold = 0.8F;

// All the words in a line count 1. A cosine counts from half its threshold, by this much for each
// threshold more.
constexpr float kLikenessWeight = 0.7F;
// The names' share of that 1. They are too common to be weighed by rarity against other words.
constexpr float kNameShare = 0.35F;

bool Beats(const Match& a, const Match& b) {
  return std::tie(b.score, a.film, a.entry) < std::tie(a.score, b.film, b.entry);
}

WordCounts CountsOf(const Question& question) {
  if (question.counts) return *question.counts;
  WordCounts counts{0, std::vector<int64_t>(question.words.terms.size())};
  for (const IndexedFilm* film : question.films) counts.Add(film->text, question.words);
  return counts;
}

// What each term adds, by its inverse document frequency. A word that no film has weighs most, so a
// query that is mostly such words finds nothing by the rest.
std::vector<WordScore> WeighTerms(const Question& question) {
  const std::vector<QueryTerm>& terms = question.words.terms;
  const WordCounts counts = CountsOf(question);
  const auto entries = static_cast<double>(counts.entries);
  std::vector<float> rarities;
  float of_names = 0;
  float of_words = 0;
  for (const QueryTerm& term : terms) {
    const auto uses = static_cast<double>(counts.uses[rarities.size()]);
    rarities.push_back(term.share * static_cast<float>(std::log((entries + 1) / (uses + 0.5))));
    (term.name != 0 ? of_names : of_words) += rarities.back();
  }
  std::vector<WordScore> weights;
  for (size_t i = 0; i < terms.size(); ++i) {
    const bool name = terms[i].name != 0;
    const float share = rarities[i] / (name ? of_names : of_words);
    if (of_names == 0 || of_words == 0) {
      weights.push_back({share, share});
    } else {
      weights.push_back({share * (name ? kNameShare : 1 - kNameShare), name ? 0 : share});
    }
  }
  return weights;
}

float EnoughCoverage(const QueryTerms& query) {
  float words = 0;
  for (const QueryTerm& term : query.terms) words += term.name == 0 ? term.share : 0;
  return std::min(kEnoughCoverage, kEnoughWords / std::max(words, 1.0F));
}

// Scores film after film, in buffers that stay in the processor's cache.
class Ranker {
 public:
  Ranker(const Question& question, size_t count)
      : question_(question), count_(count), scoring_(question) {}

  std::vector<Match> Run() && {
    for (uint32_t film = 0; film < question_.films.size(); ++film) ScoreFilm(film);
    for (Match& match : best_) {
      match.score += Scoring::kOrderWeight * SharedOrder(question_.films[match.film]->text,
                                                         match.entry, question_.words.words);
    }
    std::ranges::sort(best_, Beats);
    return std::move(best_);
  }

 private:
  using Places = std::vector<PhrasePlace>;

  void ScoreFilm(uint32_t number) {
    const IndexedFilm& film = *question_.films[number];
    const bool quoted = !question_.words.phrases.empty();
    const bool filtered = quoted || question_.character != 0;
    const Places places = filtered ? Permitted(film.text) : Places();
    if (filtered && places.empty()) return;
    ScoreWords(film.text);
    // Row -1 is that of entries without a meaning.
    meanings_.assign(film.text.texts.size() + 1, 0);
    for (const HitKind kind : question_.kinds) {
      const Range entries = film.text.layout.entries[static_cast<size_t>(kind)];
      const Range texts = film.text.layout.texts[static_cast<size_t>(kind)];
      if (!film.meanings.keys.empty()) {
        film.meanings.Compare(question_.meaning.probe, texts.begin,
                              std::span(meanings_).subspan(texts.begin + 1, texts.size()));
      }
      const bool pictured = kind == HitKind::kShot && !film.pictures.keys.empty();
      if (pictured) ScorePictures(film, entries.size());
      const auto offer = [&](uint32_t entry, uint32_t last) {
        Offer({.film = number,
               .entry = entry,
               .last_entry = last,
               .meaning = meanings_[film.text.meanings[entry] + 1],
               .picture = pictured ? pictures_[entry - entries.begin] : 0},
              quoted);
      };
      for (const PhrasePlace& place : places) {
        if (place.first >= entries.begin && place.first < entries.end)
          offer(place.first, place.last);
      }
      if (filtered) continue;
      for (uint32_t entry = entries.begin; entry < entries.end; ++entry) offer(entry, entry);
    }
  }

  // The entries that have the phrases and the character.
  Places Permitted(const FilmText& film) const {
    const std::span<const Posting> featured = film.PostingsOf(PresenceTerm(question_.character));
    Places places;
    if (question_.words.phrases.empty()) {
      for (const Posting posting : featured) places.push_back({posting.entry, posting.entry});
      return places;
    }
    places = FindPhrases(film, question_.words.phrases);
    if (question_.character != 0)
      std::erase_if(places, [&](const PhrasePlace& place) { return !Has(featured, place.first); });
    return places;
  }

  void ScoreWords(const FilmText& film) {
    words_.assign(film.entries.size(), {});
    for (size_t i = 0; i < question_.words.terms.size(); ++i) {
      for (const Posting posting : question_.words.terms[i].PostingsIn(film))
        scoring_.AddTerm(i, posting.weight, words_[posting.entry]);
    }
  }

  void ScorePictures(const IndexedFilm& film, size_t shots) {
    frames_.resize(film.pictures.keys.size());
    film.pictures.Compare(question_.picture.probe, 0, frames_);
    pictures_.assign(shots, 0);
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      float& shot = pictures_[film.text.frame_shots[frame]];
      shot = std::max(shot, frames_[frame]);
    }
  }

  void Offer(Match match, bool quoted) {
    const Signs signs{words_[match.entry], match.meaning, match.picture};
    match.score = scoring_.Score(signs);
    // Entries come in the order that breaks ties.
    if (match.score > worst_ && (quoted || scoring_.Suffices(signs))) Keep(match);
  }

  // `best_` is a heap with its worst match in front.
  void Keep(const Match& match) {
    if (best_.size() == count_) {
      std::ranges::pop_heap(best_, Beats);
      best_.pop_back();
    }
    best_.push_back(match);
    std::ranges::push_heap(best_, Beats);
    if (best_.size() == count_) worst_ = best_.front().score;
  }

  const Question& question_;
  size_t count_;
  Scoring scoring_;
  std::vector<Match> best_;
  float worst_ = -1;

  std::vector<WordScore> words_;
  std::vector<float> meanings_;
  std::vector<float> frames_;
  std::vector<float> pictures_;
};

}  // namespace

void WordCounts::Add(const FilmText& film, const QueryTerms& query) {
  entries += std::ssize(film.entries);
  for (size_t i = 0; i < uses.size(); ++i) uses[i] += std::ssize(query.terms[i].PostingsIn(film));
}

Scoring::Scoring(const Question& question)
    : weights_(WeighTerms(question)),
      enough_coverage_(EnoughCoverage(question.words)),
      per_meaning_(1 / question.meaning.threshold),
      per_picture_(1 / question.picture.threshold) {}

void Scoring::AddTerm(size_t term, uint32_t weight, WordScore& score) const {
  score.bm25 += weights_[term].bm25 * Posting::kWeightUnit * static_cast<float>(weight);
  score.coverage += weights_[term].coverage;
}

float Scoring::Score(const Signs& signs) const {
  return signs.words.bm25 + kLikenessWeight * (std::max(signs.meaning * per_meaning_, 0.5F) +
                                               std::max(signs.picture * per_picture_, 0.5F) - 1);
}

bool Scoring::Suffices(const Signs& signs) const {
  const float coverage = signs.words.coverage;
  const float enough = coverage >= kPartCoverage * enough_coverage_ ? kPartThreshold : 1;
  return coverage >= enough_coverage_ ||
         std::max(signs.meaning * per_meaning_, signs.picture * per_picture_) >= enough;
}

std::vector<Match> Rank(const Question& question, size_t count) {
  return Ranker(question, count).Run();
}

}  // namespace cineloom::search
