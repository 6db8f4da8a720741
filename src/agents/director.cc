#include "agents/director.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "agents/absence.h"
#include "agents/messages.h"
#include "agents/thinker.h"

namespace cineloom {
namespace {

using Strings = std::vector<std::string>;

// Whether the revised wordings are only the request's own, split up or put in another order.
bool KeepsRequest(const Request& request, const Strings& revised) {
  if (revised == Strings{request.text}) return true;
  const auto quoted = [&](const std::string& text) {
    return request.text.find(text) != std::string::npos;
  };
  const std::string all = fmt::to_string(fmt::join(revised, " "));
  const auto kept = [&](const Term& term) { return all.find(term.text) != std::string::npos; };
  return !request.terms.empty() && std::ranges::all_of(revised, quoted) &&
         std::ranges::all_of(request.terms, kept);
}

// Equal for stages that ask for the same thing.
std::string GistOf(const Stage& stage, const Passage& passage) {
  if (stage.parts.size() > 1 || stage.parts[0].terms.empty()) return passage.stage;
  std::string gist;
  for (const Term& term : stage.parts[0].terms)
    gist += fmt::format("{} ", fmt::join(term.keys, " "));
  return gist;
}

}  // namespace

Accord Director::Negotiate(const std::vector<Stage>& blueprint) && {
  desk_.history.Post(BlueprintMessage(blueprint));
  for (int i = 0; i < std::ssize(blueprint); ++i) {
    Grounding grounding = Settle(i + 1, blueprint[i]);
    if (grounding.missing.empty()) {
      Accept(i, blueprint[i], std::move(grounding));
    } else {
      agreed_.objections.push_back(grounding.missing);
    }
  }
  desk_.history.Enter(0, 0);
  return std::move(agreed_);
}

Grounding Director::Settle(int number, const Stage& stage) {
  int round = 1;
  desk_.history.Enter(number, round);
  desk_.history.Post(StageMessage(number, stage));
  Grounding first;
  Grounding settled;
  Strings wordings;
  for (std::deque<Stage> open = {stage}; !open.empty();) {
    const Stage next = std::move(open.front());
    open.pop_front();
    Grounding grounding = orchestrator_.Check(next, agreed_.passages);
    if (grounding.missing.empty()) {
      std::ranges::move(grounding.passages, std::back_inserter(settled.passages));
      std::ranges::move(grounding.warnings, std::back_inserter(settled.warnings));
      wordings.push_back(Join(next.parts).text);
      continue;
    }
    if (round == 1) first = grounding;
    // No rewording finds a shot that is not there, and once one stage is lost, so is the edit.
    if (Join(next.parts).position || !agreed_.objections.empty()) return first;
    std::vector<Stage> revision;
    if (round <= kMostRevisionsOfAStage) revision = Revise(next, grounding);
    if (revision.empty()) {
      desk_.history.Post({Agent::kDirector, Agent::kManager, MessageKind::kConcession,
                          fmt::format("the stage is given up in round {}", round)});
      return first;
    }
    desk_.history.Enter(number, ++round);
    desk_.history.Post(RevisionMessage(revision));
    open.insert(open.begin(), revision.begin(), revision.end());
  }
  if (const Request whole = Join(stage.parts); !KeepsRequest(whole, wordings)) {
    settled.warnings.push_back(fmt::format("\"{}\" was changed to {}, because {}", whole.text,
                                           ListWords(wordings), first.missing));
  }
  return settled;
}

std::vector<Stage> Director::Revise(const Stage& stage, const Grounding& objection) {
  if (revised_stages_ >= kMostRevisedStages) return {};
  std::vector<Stage> revision = desk_.thinker.Revise(stage, objection, desk_.history);
  std::erase_if(revision, [](const Stage& one) { return one.parts.empty(); });
  revised_stages_ += static_cast<int>(revision.size());
  if (revised_stages_ > kMostRevisedStages) return {};
  if (stage.films.empty()) return revision;
  // The same thing in another film is not what was asked for.
  for (Stage& one : revision) {
    std::erase_if(one.films,
                  [&](const std::string& id) { return std::ranges::count(stage.films, id) == 0; });
    if (one.films.empty()) one.films = stage.films;
  }
  return revision;
}

void Director::Accept(int number, const Stage& stage, Grounding grounding) {
  desk_.WarnAll(grounding.warnings);
  auto asked = decltype(asked_)();
  for (Passage& passage : grounding.passages) {
    const std::tuple key(GistOf(stage, passage), passage.film, passage.focus.start);
    // Only a list can name one thing twice within a stage.
    const bool listed_twice = !asked.insert(key).second && stage.parts.size() > 1;
    passage.may_repeat = stage.again || stage.plays > 1 || passage.given.Length() > 0 ||
                         listed_twice || asked_.contains(key);
    passage.stage_number = number;
  }
  asked_.merge(asked);
  std::ranges::move(Arrange(stage, std::move(grounding)).passages,
                    std::back_inserter(agreed_.passages));
}

}  // namespace cineloom
