#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "agents/catalogue.h"
#include "agents/doubts.h"
#include "agents/grounding.h"

namespace cineloom {

// For fitting the weights: others than the built-in ones, and a view of what is weighed.
struct Tuning {
  const MomentWeights* weights = &MomentWeights::BuiltIn();
  std::function<void(const Stretch&, const Features&)> on_stretch;
  std::function<void(const Stage&, const Features&)> on_doubts;
};

// Finds the moments that one instruction describes in its own words, level by level: the films
// whose story has the people, the events around the most promising beats, and then the shots.
class MomentFinder {
 public:
  // Both must outlive it.
  MomentFinder(const Catalogue& catalogue, const Tuning& tuning);

  // Films that the instruction points to.
  void Hint(const std::set<std::string>& films) { hinted_.insert(films.begin(), films.end()); }

  // The blueprint, so that a stage can leave to the next what is more surely the next one's.
  void Expect(std::vector<Stage> stages) { blueprint_ = std::move(stages); }

  // `seconds` is how long the stage should last, if that is known. The films have text.
  Grounding Find(const Stage& stage, const Scope& scope, std::optional<double> seconds,
                 History& history);

 private:
  class Hunt;
  // The footage that a later stage will probably take.
  struct Claim {
    const FilmIndex* film = nullptr;
    Span span;
    float certainty = 0;
    bool earlier = false;
  };

  MomentQuery QueryFor(const Stage& stage, const Scope& scope);
  std::vector<WordWeight> WeighWords(const MomentQuery& query);
  // Where the stage after `stage` most likely is, if it can be told.
  std::optional<Claim> ClaimOfNext(const Stage& stage, const Scope& scope);

  const Catalogue& catalogue_;
  const Tuning& tuning_;
  Embedder embedder_;
  std::set<std::string> hinted_;
  std::vector<Stage> blueprint_;
  // Whom "he" or "she" means.
  std::optional<Term> last_subject_;
};

}  // namespace cineloom
