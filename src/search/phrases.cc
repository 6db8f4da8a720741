#include "search/phrases.h"

#include <algorithm>
#include <array>

namespace cineloom::search {
namespace {

std::vector<PhrasePlace> FindPhrase(const FilmText& film, std::span<const Key> phrase) {
  std::vector<uint32_t> rows;
  for (const Key word : phrase) rows.push_back(film.RowOf(word));
  if (std::ranges::count(rows, FilmText::kBreak) > 0) return {};
  const auto rarest = std::ranges::min_element(
      rows, {}, [&](uint32_t row) { return film.term_starts[row + 1] - film.term_starts[row]; });
  const size_t before = rarest - rows.begin();

  std::vector<PhrasePlace> places;
  for (const Posting posting : film.PostingsOf(phrase[before])) {
    const Range words = film.entries[posting.entry].words;
    for (size_t at = std::max<size_t>(words.begin, before); at < words.end; ++at) {
      if (film.stream[at] != *rarest) continue;
      const size_t begin = at - before;
      const size_t end = begin + rows.size();
      if (end > film.stream.size() || !std::equal(rows.begin(), rows.end(), &film.stream[begin]))
        continue;
      PhrasePlace place{posting.entry, posting.entry};
      while (film.entries[place.first].words.begin > begin) --place.first;
      while (film.entries[place.last].words.end < end) ++place.last;
      if (places.empty() || places.back().first != place.first) places.push_back(place);
      if (place.first == posting.entry) break;
    }
  }
  return places;
}

}  // namespace

std::vector<PhrasePlace> FindPhrases(const FilmText& film,
                                     const std::vector<std::vector<Key>>& phrases) {
  std::vector<PhrasePlace> places = FindPhrase(film, phrases.front());
  for (const std::vector<Key>& phrase : std::span(phrases).subspan(1)) {
    const std::vector<PhrasePlace> others = FindPhrase(film, phrase);
    std::vector<PhrasePlace> both;
    for (const PhrasePlace& place : places) {
      const auto other = std::ranges::lower_bound(others, place.first, {}, &PhrasePlace::first);
      if (other != others.end() && other->first == place.first)
        both.push_back({place.first, std::max(place.last, other->last)});
    }
    places = std::move(both);
  }
  return places;
}

float SharedOrder(const FilmText& film, uint32_t entry, std::span<const Key> words) {
  if (words.size() < 2) return 0;
  const std::span<const uint32_t> text = film.entries[entry].words.Of(film.stream);
  int shared = 0;
  std::array pair{FilmText::kBreak, film.RowOf(words.front())};
  for (const Key word : words.subspan(1)) {
    pair = {pair[1], film.RowOf(word)};
    if (!std::ranges::search(text, pair).empty()) ++shared;
  }
  return static_cast<float>(shared) / static_cast<float>(words.size() - 1);
}

}  // namespace cineloom::search
