#include "agents/planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "agents/desk.h"
#include "agents/director.h"
#include "agents/editor.h"
#include "agents/film_choice.h"
#include "agents/manager.h"
#include "agents/orchestrator.h"
#include "base/error.h"

namespace cineloom {
namespace {

bool RunsBackwards(const std::vector<Passage>& passages) {
  return std::ranges::adjacent_find(passages, [](const Passage& a, const Passage& b) {
           return a.film != b.film || a.core.start <= b.core.start;
         }) == passages.end();
}

}  // namespace

Plan MakePlan(const Catalogue& catalogue, const Instruction& instruction, Thinker& thinker,
              const EditorSettings& settings) {
  Desk desk{catalogue, thinker, {}, {}};
  Manager manager(desk, settings);
  const AllowedFilms allowed(catalogue, instruction);
  if (!allowed.unknown().empty()) {
    std::vector<std::string> reasons;
    for (const std::string& source : allowed.unknown()) {
      reasons.push_back(fmt::format("the source \"{}\" is not among the analysed films", source));
    }
    return manager.Refuse(reasons);
  }
  Brief brief = manager.Read(instruction, allowed);

  Orchestrator orchestrator(desk, brief, allowed);
  Accord agreed = Director(desk, orchestrator).Negotiate(brief.stages);
  if (!agreed.objections.empty()) {
    // The film that could not be read may hold what the others lack.
    if (const std::optional<Error>& error = orchestrator.unreadable()) throw Error(*error);
    return manager.Refuse(agreed.objections);
  }
  orchestrator.Finish();
  if (brief.may_be_reversed_already && RunsBackwards(agreed.passages))
    brief.order = Brief::Order::kAsStated;

  Editor editor(desk, brief, allowed, orchestrator.excluded());
  return manager.Supervise(brief, editor, std::move(agreed.passages));
}

}  // namespace cineloom
