#include "agents/repeats.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace cineloom {
namespace {

// The footage of one film that is spoken for: the end of each stretch by its start. None overlap.
using Claims = std::map<int64_t, int64_t>;

// What remains of the passage between the claims.
std::vector<Passage> Unclaimed(const Passage& passage, const Claims& claims) {
  const FilmIndex& film = *passage.film;
  std::vector<Passage> pieces;
  auto next = claims.upper_bound(passage.span.start);
  Span gap{next == claims.begin() ? film.Whole().start : std::prev(next)->second, 0};
  for (; gap.start < passage.span.end; gap.start = next++->second) {
    gap.end = next == claims.end() ? film.Whole().end : next->first;
    if (passage.span.Within(gap) == passage.span) return {passage};
    if (passage.core.Overlap(gap) > 0 && passage.span.Overlap(gap) >= film.Ticks(kSliverSeconds)) {
      Passage& piece = pieces.emplace_back(passage);
      piece.Confine(gap);
      piece.Show(DropSlivers(film, piece.span));
    }
    if (next == claims.end()) break;
  }
  return pieces;
}

}  // namespace

bool DropRepeats(std::vector<Passage>& passages) {
  struct StageFootage {
    double seconds = 0;
    std::vector<size_t> passages;
  };
  std::vector<std::vector<Passage>> remains(passages.size());
  std::vector<StageFootage> stages;
  for (size_t i = 0; i < passages.size(); ++i) {
    const Passage& passage = passages[i];
    if (passage.may_repeat || passage.span.Length() <= 0) {
      remains[i] = {passage};
      continue;
    }
    stages.resize(std::max<size_t>(stages.size(), passage.stage_number + 1));
    stages[passage.stage_number].seconds += passage.Seconds();
    stages[passage.stage_number].passages.push_back(i);
  }
  std::ranges::stable_sort(stages, {}, &StageFootage::seconds);

  bool changed = false;
  std::map<const FilmIndex*, Claims> claims;
  for (const StageFootage& stage : stages) {
    bool shown = stage.passages.empty();
    for (const size_t i : stage.passages) {
      Claims& claimed = claims[passages[i].film];
      remains[i] = Unclaimed(passages[i], claimed);
      for (const Passage& piece : remains[i]) claimed[piece.span.start] = piece.span.end;
      changed |= remains[i].size() != 1 || remains[i][0].span != passages[i].span;
      shown |= !remains[i].empty();
    }
    // A repeat is the lesser fault, and the ledger will tell of it.
    if (!shown) remains[stage.passages[0]] = {passages[stage.passages[0]]};
  }
  passages.clear();
  for (std::vector<Passage>& pieces : remains) {
    std::ranges::move(pieces, std::back_inserter(passages));
  }
  return changed;
}

}  // namespace cineloom
