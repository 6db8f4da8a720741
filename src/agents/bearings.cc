#include "agents/bearings.h"

#include <algorithm>
#include <cmath>

#include "compute/vectors.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// Words with the first cosine are unrelated, and those with the second as good as the same.
constexpr float kUnrelatedCosine = 0.35F;
constexpr float kSameCosine = 0.95F;
// A short film is taken to have so many more beats, so that its few words do not all seem common.
constexpr float kSpareBeats = 100;
constexpr float kMostRarity = 7;

Trace Marked(const Beats& beats, const std::vector<FilmIndex::Hit>& hits) {
  Trace trace(beats.size());
  for (const FilmIndex::Hit& hit : hits) trace[beats.BeatOf(hit.entry)] = 1;
  return trace;
}

Trace CosinesWith(const Beats& beats, const std::vector<float>& embedding) {
  Trace trace(beats.size());
  if (embedding.empty()) return trace;
  const std::vector<float> cosines = beats.meanings()->texts.Compare(embedding);
  for (int i = 0; const Beat& beat : beats.all())
    trace[i++] = beat.text_row < 0 ? 0 : cosines[beat.text_row];
  return trace;
}

// `trace` marks the beats that have the word itself.
Trace WithNearWords(const Beats& beats, const std::vector<float>& embedding, Trace trace) {
  if (embedding.empty()) return trace;
  const std::vector<float> cosines = beats.meanings()->words.Compare(embedding);
  for (int i = 0; const Beat& beat : beats.all()) {
    float best = 0;
    for (const int row : beat.word_rows) best = std::max(best, cosines[row]);
    const float ramp =
        std::clamp((best - kUnrelatedCosine) / (kSameCosine - kUnrelatedCosine), 0.0F, 1.0F);
    trace[i] = std::max(trace[i], ramp * std::sqrt(ramp));
    ++i;
  }
  return trace;
}

float RarityOf(const Trace& nearness) {
  float uses = 0.5F;
  for (const float value : nearness) uses += value * value;
  return std::log((static_cast<float>(nearness.size()) + kSpareBeats) / uses) / kMostRarity;
}

Trace Scaled(Trace trace, float factor) {
  for (float& value : trace) value *= factor;
  return trace;
}

void AddTo(Trace& sum, const Trace& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus());
}

Trace Holding(const Beats& beats, std::vector<int> Beat::* characters, int character) {
  Trace trace;
  for (const Beat& beat : beats.all())
    trace.push_back(std::ranges::count(beat.*characters, character) > 0 ? 1 : 0);
  return trace;
}

void AddPeople(const MomentQuery& query, Bearings& bearings) {
  const Beats& beats = *bearings.beats;
  const FilmIndex& film = beats.film();
  for (const Term& person : query.people) {
    const std::optional<int> character = film.CharacterNamed(person.keys);
    if (!character) ++bearings.outsiders;
    // One whom nothing places says nothing of where to look.
    if (!character || std::ranges::count(bearings.cast, *character) > 0 ||
        !film.CanPlace(*character, /*speaking=*/false)) {
      continue;
    }
    bearings.cast.push_back(*character);
    Trace& involved = bearings.involved.emplace_back(Holding(beats, &Beat::involved, *character));
    for (int row = 0; const FilmIndex::Entry& entry : film.entries()) {
      if (entry.kind == FilmIndex::Entry::Kind::kAppearance && entry.speaker == *character)
        involved[beats.BeatOf(row)] = 1;
      ++row;
    }
    Trace& named = bearings.named.emplace_back(Holding(beats, &Beat::named, *character));
    std::ranges::transform(named, involved, named.begin(), std::ranges::max);
  }
}

const std::vector<float>& Cached(std::map<std::string, std::vector<float>>& cache,
                                 const Encoder& encoder, const std::string& text) {
  const auto [place, added] = cache.try_emplace(text);
  if (added && encoder.embed) place->second = encoder.embed(text);
  return place->second;
}

}  // namespace

const std::vector<float>& Embedder::Text(const std::string& text) {
  return Cached(texts_, encoders_.text_query, text);
}

const std::vector<float>& Embedder::Word(const std::string& word) {
  return Cached(words_, encoders_.word, AsciiLower(word));
}

float Embedder::Familiarity(const std::string& word) {
  // A word that means little to the model lies near nonsense, of which a query is freed.
  constexpr float kUnknown = 0.6F;
  constexpr float kKnown = 0.85F;
  const std::vector<float>& left = Text(AsciiLower(word));
  return left.empty() ? 1
                      : std::clamp((Dot(left, left) - kUnknown) / (kKnown - kUnknown), 0.0F, 1.0F);
}

Trace Spread(const Beats& beats, const Trace& trace, float seconds) {
  const std::vector<Beat>& all = beats.all();
  Trace spread = trace;
  for (size_t i = 0; i < all.size(); ++i) {
    for (size_t j = i + 1; j < all.size() && all[j].start < all[i].end + seconds; ++j) {
      spread[i] = std::max(spread[i], trace[j]);
      spread[j] = std::max(spread[j], trace[i]);
    }
  }
  return spread;
}

Bearings::Bearings(const Beats& film_beats, const MomentQuery& query, Embedder& embedder)
    : beats(&film_beats), wording(film_beats.size()), pairs(film_beats.size()) {
  const FilmIndex& film = beats->film();
  std::vector<Term> sought = query.words;
  // What is a name in one film may be a plain word in another.
  for (const Term& person : query.people) {
    if (!film.CharacterNamed(person.keys)) sought.push_back(person);
  }
  for (const Term& term : sought) {
    const Trace own = Marked(*beats, film.Find(term.keys));
    const float rarity =
        RarityOf(nearness.emplace_back(WithNearWords(*beats, embedder.Word(term.text), own)));
    stems.push_back(Scaled(own, rarity));
    AddTo(wording, words.emplace_back(Scaled(nearness.back(), rarity)));
  }
  wording = Scaled(wording, 1 / std::sqrt(std::max(1.0F, static_cast<float>(words.size()))));
  for (const Keys& pair : query.pairs) AddTo(pairs, Marked(*beats, film.Find(pair)));
  for (const Term& quote : query.quotes) {
    if (const auto hits = film.Find(quote.keys); quoted.empty() && !hits.empty())
      quoted = Marked(*beats, hits);
  }
  meaning = CosinesWith(*beats, embedder.Text(query.Wording()));
  named_meaning = CosinesWith(*beats, embedder.Text(query.Wording(&film)));
  for (const std::string& clause : query.Clauses())
    clauses.push_back(CosinesWith(*beats, embedder.Text(clause)));
  AddPeople(query, *this);
}

}  // namespace cineloom
