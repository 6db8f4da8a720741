#include "search/excerpt.h"

#include <algorithm>
#include <set>

#include "search/terms.h"

namespace cineloom {

std::string ExcerptOf(const SearchHit& hit, size_t most_bytes) {
  const std::vector<search::Token> tokens = search::SplitTokens(hit.text);
  if (hit.text.size() <= most_bytes || tokens.empty()) return hit.text;
  std::set<search::Key> wanted;
  for (const std::string& word : hit.words) {
    for (const search::Token& token : search::SplitTokens(word)) wanted.insert(token.key);
  }

  std::string_view best;
  size_t most_found = 0;
  for (size_t first = 0; first < tokens.size(); ++first) {
    const size_t begin = first == 0 ? 0 : tokens[first].begin;
    std::set<search::Key> found;
    size_t next = first;
    for (; next < tokens.size() && (next == first || tokens[next].end - begin <= most_bytes);
         ++next) {
      // A word at the very end would be shown without what follows it.
      const bool shown = tokens[next].end - begin <= most_bytes * 3 / 4;
      if (shown && wanted.contains(tokens[next].key)) found.insert(tokens[next].key);
    }
    if (first > 0 && found.size() <= most_found) continue;
    most_found = found.size();
    const size_t end = next == tokens.size() ? hit.text.size() : tokens[next - 1].end;
    best = std::string_view(hit.text).substr(begin, end - begin);
  }
  const bool starts = best.data() == hit.text.data();
  const bool ends = best.data() + best.size() == hit.text.data() + hit.text.size();
  return (starts ? "" : "…") + std::string(best) + (ends ? "" : "…");
}

}  // namespace cineloom
