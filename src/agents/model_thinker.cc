#include "agents/model_thinker.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/catalogue.h"
#include "agents/model_baselines.h"
#include "agents/model_manager.h"
#include "agents/model_orchestrator.h"
#include "schema/job.pb.h"

namespace cineloom {
namespace consult {
namespace {

// The stages of an instruction share this many tokens of prompt, and one share is kept for a
// revision. Each stage gets between the other two, so a long blueprint costs more.
constexpr int64_t kInstructionTokens = 46000;
constexpr int64_t kLeastStageTokens = 7000;
constexpr int64_t kMostStageTokens = 16000;

class AgentsThinker : public Thinker {
 public:
  AgentsThinker(const Catalogue& catalogue, const Counsel& counsel, bool shots_only)
      : catalogue_(catalogue), counsel_(counsel), shots_only_(shots_only) {}

  std::string Version() const override {
    return fmt::format("{} {}{}", counsel_.Version(), catalogue_.aids().key.substr(0, 12),
                       shots_only_ ? " shots-only" : "");
  }

  Brief ReadInstruction(const std::string& text, const std::vector<std::string>& films,
                        History& /*history*/) override {
    agents_ = std::make_unique<Agents>(*this, text, films);
    Brief brief = agents_->manager.Read();
    pending_ = std::ssize(brief.stages) + std::ssize(brief.exclusions);
    return brief;
  }

  Grounding Ground(const Stage& stage, const Scope& scope, History& history) override {
    const StageWish wish = agents_->manager.WishOf(stage);
    const int64_t shares = std::max<int64_t>(pending_--, 1) + (wish.revised ? 0 : 1);
    if (!wish.absent_titles.empty()) {
      Grounding objection;
      objection.missing = agents_->shelf.Lacks(wish.absent_titles.front());
      objection.level = Level::kStory;
      return objection;
    }
    const int64_t tokens = std::clamp((kInstructionTokens - counsel_.prompt_tokens()) / shares,
                                      kLeastStageTokens, kMostStageTokens);
    Scope open = scope;
    if (stage.again) open.used = {};
    Grounding grounding =
        agents_->orchestrator.Ground(wish, open, static_cast<int>(tokens), history);
    for (Passage& passage : grounding.passages) passage.stage = wish.what;
    return grounding;
  }

  std::vector<Stage> Revise(const Stage& stage, const Grounding& objection,
                            History& history) override {
    if (agents_->orchestrator.Disproved(agents_->manager.WishOf(stage))) return {};
    std::vector<Stage> stages = agents_->manager.Revise(stage, objection, history);
    pending_ += std::ssize(stages);
    return stages;
  }

 private:
  struct Agents {
    Agents(AgentsThinker& thinker, const std::string& text, const std::vector<std::string>& films)
        : shelf(thinker.catalogue_, text, films),
          manager(thinker.counsel_, shelf, thinker.catalogue_.names(), text, !thinker.shots_only_),
          orchestrator(thinker.counsel_, thinker.catalogue_, text, thinker.shots_only_) {}

    TitleShelf shelf;
    ModelManager manager;
    ModelOrchestrator orchestrator;
  };

  const Catalogue& catalogue_;
  Counsel counsel_;
  bool shots_only_;
  // Null until there is an instruction.
  std::unique_ptr<Agents> agents_;
  // Stages and exclusions that are still to be grounded.
  int64_t pending_ = 0;
};

}  // namespace
}  // namespace consult

std::unique_ptr<Thinker> MakeModelThinker(const Catalogue& catalogue, const Method& method,
                                          LanguageModel& model, const Reasoner& reasoner,
                                          int repeat) {
  const consult::Counsel counsel(model, reasoner, repeat);
  if (method.planning() == Method::RETRIEVE_AND_RANK)
    return consult::MakeRankingThinker(catalogue, counsel, method.shots_only());
  if (method.planning() == Method::MODEL_ALONE) return consult::MakeLoneThinker(catalogue, counsel);
  return std::make_unique<consult::AgentsThinker>(catalogue, counsel, method.shots_only());
}

}  // namespace cineloom
