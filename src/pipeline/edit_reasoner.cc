#include "pipeline/edit_reasoner.h"

#include <filesystem>
#include <utility>

#include "agents/built_in_thinker.h"
#include "agents/model_thinker.h"
#include "pipeline/output_folder.h"
#include "schema/stages.h"

namespace cineloom {

EditReasoner::EditReasoner(const EditUnit& unit, Purse purse)
    : unit_(unit), purse_(std::move(purse)) {}

std::unique_ptr<Thinker> EditReasoner::MakeThinker(const Catalogue& catalogue) {
  const std::string agent(kPlanStage);
  const auto server = unit_.reasoner().servers().find(agent);
  if (server == unit_.reasoner().servers().end())
    return MakeBuiltInThinker(catalogue, unit_.method());
  const std::string& id = unit_.instruction().id();
  const std::filesystem::path edits = std::filesystem::path(unit_.folder()).parent_path();
  ReplyCache& cache = cache_.emplace(RepliesFolder(edits) / (id + ".jsonl"));
  model_ = unit_.estimate() ? MakeEstimator(server->second, cache, estimate_)
                            : MakeClient(server->second, cache, purse_, id, agent);
  return MakeModelThinker(catalogue, unit_.method(), *model_, unit_.reasoner(), unit_.repeat());
}

Outcome EditReasoner::Estimated() const {
  Outcome outcome;
  *outcome.mutable_estimated() = estimate_;
  return outcome;
}

void EditReasoner::MergeKeptReplies() const {
  if (cache_) MergeReplies(cache_->path());
}

}  // namespace cineloom
