#include "pipeline/corpus_index_phase.h"

#include <fmt/format.h>

#include <utility>

#include "agents/name_labels.h"
#include "search/corpus_update.h"
#include "text/strings.h"

namespace cineloom {
namespace {

CorpusRecipe RecipeOf(const CorpusIndexUnit& unit) {
  return {EncodersOf(unit.toolkit()), PlannerLabels, KeyOfPlannerLabels()};
}

}  // namespace

Outcome RunCorpusIndex(const CorpusIndexUnit& unit, const Team& team,
                       const Checkpoint& checkpoint) {
  const CorpusUpdate update = UpdateCorpusIndex(unit.archives(), RecipeOf(unit), team, checkpoint);
  std::string detail =
      fmt::format("{}, {} new or changed; {} of {} written", Counted(update.films, "film"),
                  update.changed, update.segments_written, Counted(update.segments, "segment"));
  if (update.centres > 0) detail += fmt::format("; {} trained", Counted(update.centres, "centre"));
  if (update.renamed > 0)
    detail += fmt::format("; characters named in {}", Counted(update.renamed, "episode"));
  Outcome outcome;
  CorpusIndexed& indexed = *outcome.mutable_corpus_indexed();
  if (update.films > 0) indexed.set_detail(detail);
  if (!update.unreadable.empty()) {
    indexed.add_warnings(
        fmt::format("it lacks {} that cannot be read, such as {}; `cineloom inspect` tells why",
                    Counted(std::ssize(update.unreadable), "archive"), update.unreadable.front()));
  }
  return outcome;
}

CorpusIndexPhase::CorpusIndexPhase(const std::filesystem::path& archives, const Toolkit& toolkit)
    : Phase("corpus index", archives, {1}) {
  item(0).id = "corpus index";
  unit_.mutable_corpus_index()->set_archives(std::filesystem::absolute(archives).native());
  *unit_.mutable_corpus_index()->mutable_toolkit() = toolkit;
}

bool CorpusIndexPhase::IsNeeded() const {
  return !IsCorpusIndexCurrent(unit_.corpus_index().archives(), RecipeOf(unit_.corpus_index()));
}

std::optional<Unit> CorpusIndexPhase::Take() {
  return std::exchange(taken_, true) ? std::nullopt : std::optional(unit_);
}

void CorpusIndexPhase::Continue(const Unit& /*unit*/, const Outcome& outcome) {
  const CorpusIndexed& indexed = outcome.corpus_indexed();
  item(0).state = ItemReport::State::kMade;
  item(0).detail = indexed.detail();
  item(0).warnings.assign(indexed.warnings().begin(), indexed.warnings().end());
  End(0);
}

}  // namespace cineloom
