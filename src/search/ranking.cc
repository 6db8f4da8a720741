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
// For having the words in the query's order.
constexpr float kOrderWeight = 0.3F;

bool Beats(const Match& a, const Match& b) {
  return std::tie(b.score, a.film, a.entry) < std::tie(a.score, b.film, b.entry);
}

struct WordScore {
  float bm25 = 0;
  float coverage = 0;
};

// What each term adds, by its inverse document frequency. A word that no film has weighs most, so a
// query that is mostly such words finds nothing by the rest.
std::vector<WordScore> WeighTerms(const Question& question) {
  const std::vector<QueryTerm>& terms = question.words.terms;
  double entries = 0;
  for (const IndexedFilm* film : question.films)
    entries += static_cast<double>(film->text.entries.size());
  std::vector<float> rarities;
  float of_names = 0;
  float of_words = 0;
  for (const QueryTerm& term : terms) {
    double uses = 0;
    for (const IndexedFilm* film : question.films)
      uses += static_cast<double>(term.PostingsIn(film->text).size());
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
      : question_(question), count_(count), weights_(WeighTerms(question)) {}

  std::vector<Match> Run() && {
    for (uint32_t film = 0; film < question_.films.size(); ++film) ScoreFilm(film);
    for (Match& match : best_) {
      match.score += kOrderWeight * SharedOrder(question_.films[match.film]->text, match.entry,
                                                question_.words.words);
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
    for (size_t i = 0; i < weights_.size(); ++i) {
      const WordScore weight = weights_[i];
      for (const Posting posting : question_.words.terms[i].PostingsIn(film)) {
        WordScore& score = words_[posting.entry];
        score.bm25 += weight.bm25 * Posting::kWeightUnit * static_cast<float>(posting.weight);
        score.coverage += weight.coverage;
      }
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
    const WordScore words = words_[match.entry];
    const float meaning = match.meaning * per_meaning_;
    const float picture = match.picture * per_picture_;
    match.score =
        words.bm25 + kLikenessWeight * (std::max(meaning, 0.5F) + std::max(picture, 0.5F) - 1);
    // Entries come in the order that breaks ties.
    if (match.score <= worst_) return;
    const float enough = words.coverage >= kPartCoverage * enough_coverage_ ? kPartThreshold : 1;
    if (quoted || words.coverage >= enough_coverage_ || std::max(meaning, picture) >= enough)
      Keep(match);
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
  std::vector<WordScore> weights_;
  float enough_coverage_ = EnoughCoverage(question_.words);
  float per_meaning_ = 1 / question_.meaning.threshold;
  float per_picture_ = 1 / question_.picture.threshold;
  std::vector<Match> best_;
  float worst_ = -1;

  std::vector<WordScore> words_;
  std::vector<float> meanings_;
  std::vector<float> frames_;
  std::vector<float> pictures_;
};

}  // namespace

std::vector<Match> Rank(const Question& question, size_t count) {
  return Ranker(question, count).Run();
}

}  // namespace cineloom::search
