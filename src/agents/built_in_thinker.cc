#include "agents/built_in_thinker.h"

#include <fmt/format.h>

#include "agents/catalogue.h"

namespace cineloom {
namespace {

// Raise it whenever a change to the code could change a plan.
constexpr int kBuiltInVersion = 2;

class BuiltInThinker : public Thinker {
 public:
  explicit BuiltInThinker(const Catalogue& catalogue) : catalogue_(catalogue) {}

  std::string Version() const override {
    return fmt::format("built-in {} {}", kBuiltInVersion, Vocabulary::BuiltIn().hash());
  }

  Brief ReadInstruction(const std::string& text, const std::vector<std::string>& /*films*/,
                        History& /*history*/) override {
    return ReadBrief(text, catalogue_.names());
  }

  Grounding Ground(const Stage& stage, const Scope& scope, History& /*history*/) override {
    return GroundByWords(stage, scope);
  }

  std::vector<Stage> Revise(const Stage& /*stage*/, const Grounding& /*objection*/,
                            History& /*history*/) override {
    return {};
  }

 private:
  const Catalogue& catalogue_;
};

}  // namespace

std::unique_ptr<Thinker> MakeBuiltInThinker(const Catalogue& catalogue, const Method& /*method*/) {
  return std::make_unique<BuiltInThinker>(catalogue);
}

}  // namespace cineloom
