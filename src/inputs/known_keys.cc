#include "inputs/known_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "text/utf8.h"

namespace cineloom {
namespace {

// Levenshtein's distance.
size_t SpellingDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view NearestName(std::string_view word, KnownNames names) {
  const std::string typed = FieldKey(word);
  return std::ranges::min(names, {}, [&](std::string_view name) {
    // Whoever writes "cpus" means "cpus_per_rank", though "qos" is fewer letters away.
    const std::string known = FieldKey(name);
    return std::pair(!known.starts_with(typed), SpellingDistance(typed, known));
  });
}

void RequireKnownKeys(const TextFile& file, const InputNode& map, KnownNames keys) {
  std::map<std::string_view, int> lines;
  for (const InputNode& field : map.children) {
    const std::string_view nearest = NearestName(field.key, keys);
    if (FieldKey(nearest) != FieldKey(field.key)) {
      file.Fail(field.line, fmt::format("unknown key {}; did you mean \"{}\"? The keys are {}",
                                        QuoteValue(field.key), nearest, fmt::join(keys, ", ")));
    }
    if (const auto [first, added] = lines.emplace(nearest, field.line); !added) {
      file.Fail(field.line,
                fmt::format("the key \"{}\" is already given on line {}", nearest, first->second));
    }
  }
}

}  // namespace cineloom
