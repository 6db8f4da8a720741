#include "search/film_text.h"

#include <algorithm>

namespace cineloom::search {

bool Has(std::span<const Posting> postings, uint32_t entry) {
  return std::ranges::binary_search(postings, entry, {},
                                    [](Posting posting) -> uint32_t { return posting.entry; });
}

uint32_t FilmText::RowOf(Key term) const {
  const auto found = std::ranges::lower_bound(terms, term);
  return found != terms.end() && *found == term ? static_cast<uint32_t>(found - terms.begin())
                                                : kBreak;
}

std::span<const Posting> FilmText::PostingsOf(Key term) const {
  const uint32_t row = RowOf(term);
  if (row == kBreak) return {};
  return Range{term_starts[row], term_starts[row + 1]}.Of(postings);
}

HitPassage FilmText::PassageOf(uint32_t entry) const {
  const Entry& found = entries[entry];
  const Rational tick{1, layout.ticks_per_second};
  HitPassage passage{.kind = found.kind,
                     .start = {found.start_ticks, tick},
                     .end = {found.end_ticks, tick},
                     .shot = found.shot,
                     .event = found.event,
                     .text = std::string(Text(found.text)),
                     .language = std::string(Text(found.language)),
                     .characters = {}};
  for (const Range name : found.characters.Of(featured))
    passage.characters.emplace_back(Text(name));
  return passage;
}

}  // namespace cineloom::search
