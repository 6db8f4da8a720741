#include "memory/shot_traits.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>
#include <utility>

#include "memory/embeddings.h"
#include "memory/evidence.h"
#include "memory/shot_times.h"
#include "perceive/ambience.h"
#include "perceive/palette.h"
#include "schema/film_time.h"
#include "text/words.h"

namespace cineloom {
namespace {

// `values` has one for each shot, which is empty where nothing is known.
template <typename Value, typename Compare>
Trait MakeTrait(std::vector<Value> values, const Compare& compare) {
  Trait trait;
  for (int shot = 0; shot < std::ssize(values); ++shot) {
    if (!values[shot].empty()) trait.shots.push_back(shot);
  }
  std::erase_if(values, [](const Value& value) { return value.empty(); });
  trait.similarity = [known = std::move(values), compare](int a, int b) {
    return compare(known[a], known[b]);
  };
  return trait;
}

Trait ByCosine(std::vector<Embedding> sums) {
  for (Embedding& sum : sums) sum = Normalised(std::move(sum));
  return MakeTrait(std::move(sums), Similarity);
}

// The Bhattacharyya coefficient of the palettes, averaged with that of their hues alone, since one
// place has both light and dark views.
Trait Colour(const Memory& memory) {
  std::vector<Embedding> roots;
  for (const Shot& shot : memory.shots()) {
    Embedding& shares = roots.emplace_back(shot.palette().begin(), shot.palette().end());
    if (shares.empty()) continue;
    shares.resize(shares.size() + kPaletteHues);
    for (int bin = 0; bin < shot.palette_size(); ++bin)
      shares[shot.palette_size() + bin % kPaletteHues] += shot.palette(bin);
    for (float& share : shares) share = std::sqrt(share);
  }
  Trait trait = ByCosine(std::move(roots));
  trait.trusted = true;
  return trait;
}

Trait Place(const Memory& memory) {
  std::vector<Embedding> sums(memory.shots_size());
  for (const Scenery& view : memory.observed().scenery())
    Accumulate(view.embedding(), 1, sums[ShotAt(memory, view.ticks())]);
  return ByCosine(std::move(sums));
}

// By the root mean square of the differences between the bands' mean levels.
Trait Sound(const Memory& memory) {
  constexpr float kUnrelatedDecibels = 40;
  const int64_t to_middle = Time{kAmbienceMs / 2, kMilliseconds}.In(TickOf(memory.film()));
  std::vector<Embedding> means(memory.shots_size());
  std::vector<float> rows(memory.shots_size());
  for (const Ambience& row : memory.observed().ambience()) {
    if (row.levels_size() != kAmbienceBands) continue;
    const int shot = ShotAt(memory, row.ticks() + to_middle);
    Accumulate(row.levels(), 1, means[shot]);
    ++rows[shot];
  }
  for (size_t shot = 0; shot < means.size(); ++shot) {
    for (float& level : means[shot]) level /= rows[shot];
  }
  return MakeTrait(std::move(means), [](const Embedding& a, const Embedding& b) {
    float squares = 0;
    for (int band = 0; band < kAmbienceBands; ++band)
      squares += (a[band] - b[band]) * (a[band] - b[band]);
    return std::max(0.0F, 1 - std::sqrt(squares / kAmbienceBands) / kUnrelatedDecibels);
  });
}

// Numbers of things, ascending once it is a Trait's.
using Set = std::vector<int>;

void Tidy(Set& set) {
  std::ranges::sort(set);
  set.erase(std::ranges::unique(set).begin(), set.end());
}

// The cosine of tidy sets, whose members have these squared weights.
Trait ByOverlap(std::vector<Set> sets, std::vector<float> squares) {
  struct Bag : Set {
    float length = 0;
  };
  std::vector<Bag> bags;
  for (Set& set : sets) {
    float sum = 0;
    for (const int member : set) sum += squares[member];
    bags.push_back({sum > 0 ? std::move(set) : Set(), std::sqrt(sum)});
  }
  return MakeTrait(std::move(bags), [weights = std::move(squares)](const Bag& a, const Bag& b) {
    float shared = 0;
    auto other = b.begin();
    for (const int member : a) {
      while (other != b.end() && *other < member) ++other;
      if (other != b.end() && *other == member) shared += weights[member];
    }
    return shared / (a.length * b.length);
  });
}

Trait Cast(const Memory& memory, const std::vector<Evidence>& shots) {
  std::vector<Set> sets;
  for (const Evidence& shot : shots) {
    Set& present = sets.emplace_back(shot.seen);
    present.insert(present.end(), shot.speakers.begin(), shot.speakers.end());
    Tidy(present);
  }
  return ByOverlap(std::move(sets), std::vector<float>(memory.characters_size(), 1));
}

std::vector<std::string> StemsOf(std::string_view text) {
  std::vector<std::string> stems;
  for (Word& word : SplitWords(text)) {
    if (word.joined && !stems.empty()) {
      stems.back() += word.text;
    } else if (word.kind != Word::Kind::kMark) {
      stems.push_back(Stem(std::move(word.text)));
    }
  }
  return stems;
}

// A word weighs by how rare it is in the film, so no language needs a list of stop words.
Trait Words(const Memory& memory, const std::vector<Evidence>& shots) {
  std::unordered_map<std::string, int> numbers;
  std::vector<Set> sets;
  for (const Evidence& shot : shots) {
    Set& set = sets.emplace_back();
    const auto add = [&](const std::string& text) {
      for (std::string& stem : StemsOf(text))
        set.push_back(numbers.try_emplace(std::move(stem), numbers.size()).first->second);
    };
    for (const int row : shot.lines) add(memory.lines(row).text());
    for (const int row : shot.notes) add(memory.cues(row).text());
    Tidy(set);
  }
  std::vector<float> weights(numbers.size());
  float texts = 0;
  for (const Set& set : sets) {
    if (!set.empty()) ++texts;
    for (const int word : set) ++weights[word];
  }
  for (float& weight : weights) {
    const float rarity = std::log(texts / weight);
    weight = rarity * rarity;
  }
  return ByOverlap(std::move(sets), std::move(weights));
}

}  // namespace

std::vector<Trait> TraitsOf(const Memory& memory) {
  const std::vector<Evidence> evidence = GatherEvidence(memory);
  std::vector<Trait> traits;
  traits.push_back(Colour(memory));
  traits.push_back(Place(memory));
  traits.push_back(Cast(memory, evidence));
  traits.push_back(Words(memory, evidence));
  traits.push_back(Sound(memory));
  return traits;
}

}  // namespace cineloom
