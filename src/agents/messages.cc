#include "agents/messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>

#include "agents/absence.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

Strings TermTexts(const Request& request) {
  Strings terms;
  for (const Term& term : request.terms) terms.push_back(term.text);
  return terms;
}

std::string RequestInWords(const Request& request) {
  if (request.position) return fmt::format("\"{}\": by position", request.text);
  if (request.terms.empty()) return fmt::format("\"{}\"", request.text);
  return fmt::format("\"{}\": search for {}", request.text, ListWords(TermTexts(request)));
}

Json LengthPayload(const Length& length) {
  Json json = Json::object();
  if (length.target) json["target"] = *length.target;
  if (length.min) json["min"] = *length.min;
  if (length.max) json["max"] = *length.max;
  return json;
}

Json StagePayload(const Stage& stage) {
  const Request whole = Join(stage.parts);
  return {{"text", whole.text},
          {"terms", TermTexts(whole)},
          {"by_position", whole.position.has_value()},
          {"every", whole.every},
          {"films", stage.films},
          {"length", LengthPayload(stage.length)},
          {"reversed", stage.reversed},
          {"plays", stage.plays}};
}

SharedJson StagesPayload(const std::vector<Stage>& stages) {
  Json list = Json::array();
  for (const Stage& stage : stages) list.push_back(StagePayload(stage));
  return ShareJson({{"stages", list}});
}

}  // namespace

std::string LengthInWords(const Length& length) {
  Strings bounds;
  if (length.target) bounds.push_back(fmt::format("{:g} s", *length.target));
  if (length.min) bounds.push_back(fmt::format("at least {:g} s", *length.min));
  if (length.max) bounds.push_back(fmt::format("at most {:g} s", *length.max));
  return bounds.empty() ? "any" : fmt::to_string(fmt::join(bounds, ", "));
}

AgentMessage BriefMessage(const Brief& brief) {
  constexpr std::array kOrders = {"as_stated", "reversed", "chronological"};
  Strings content;
  for (const Stage& stage : brief.stages) content.push_back(Join(stage.parts).text);
  Strings exclusions;
  for (const Request& request : brief.exclusions) exclusions.push_back(request.text);
  return {Agent::kManager, Agent::kDirector, MessageKind::kBrief,
          fmt::format("stages: {}; length: {}", brief.stages.size(), LengthInWords(brief.length)),
          ShareJson({{"sources", brief.films},
                     {"content", content},
                     {"order", kOrders[static_cast<size_t>(brief.order)]},
                     {"length", LengthPayload(brief.length)},
                     {"length_of_each", LengthPayload(brief.length_of_each)},
                     {"length_of_each_film", LengthPayload(brief.length_of_each_film)},
                     {"exclusions", exclusions},
                     {"operations", brief.operations}})};
}

AgentMessage BlueprintMessage(const std::vector<Stage>& stages) {
  return {Agent::kDirector, Agent::kOrchestrator, MessageKind::kBlueprint,
          Counted(std::ssize(stages), "stage"), StagesPayload(stages)};
}

AgentMessage ExclusionMessage(const Request& request) {
  return {Agent::kDirector, Agent::kOrchestrator, MessageKind::kExclusion, RequestInWords(request)};
}

AgentMessage StageMessage(int number, const Stage& stage) {
  return {Agent::kDirector, Agent::kOrchestrator, MessageKind::kStage,
          fmt::format("{}. {}", number, RequestInWords(Join(stage.parts)))};
}

AgentMessage ScopeMessage(const Strings& films, const std::string& why) {
  return {Agent::kOrchestrator, Agent::kDirector, MessageKind::kScope,
          fmt::format("{}: {}", Counted(std::ssize(films), "film"), why),
          ShareJson({{"films", films}})};
}

AgentMessage EvidenceMessage(const std::vector<Passage>& passages) {
  Json list = Json::array();
  for (const Passage& passage : passages) {
    list.push_back({{"film", passage.film->id()},
                    {"start", passage.film->Seconds(passage.span.start)},
                    {"end", passage.film->Seconds(passage.span.end)},
                    {"evidence", passage.evidence}});
  }
  return {Agent::kOrchestrator,
          Agent::kDirector,
          MessageKind::kFound,
          fmt::format("passages: {}; the first is in {}, {}", passages.size(),
                      passages[0].film->id(), passages[0].evidence),
          ShareJson({{"passages", list}}),
          Level::kShots};
}

AgentMessage ObjectionMessage(const Grounding& objection) {
  return {Agent::kOrchestrator,
          Agent::kDirector,
          MessageKind::kMissing,
          objection.missing,
          ShareJson({{"missing", objection.missing}}),
          objection.level};
}

AgentMessage RevisionMessage(const std::vector<Stage>& stages) {
  Strings texts;
  for (const Stage& stage : stages) texts.push_back(RequestInWords(Join(stage.parts)));
  return {Agent::kDirector, Agent::kOrchestrator, MessageKind::kRevision,
          fmt::to_string(fmt::join(texts, "; then ")), StagesPayload(stages)};
}

AgentMessage PatchMessage(const Json& patch, const std::string& item_id) {
  return {Agent::kEditor, Agent::kVerifier, MessageKind::kPatch,
          fmt::format("{}: {}", item_id.empty() ? "the first cut" : "to mend " + item_id,
                      Counted(std::ssize(patch), "operation")),
          ShareJson(
              {{"operations", patch}, {"mends", item_id.empty() ? Strings() : Strings{item_id}}})};
}

AgentMessage LedgerMessage(const Ledger& ledger) {
  Json failing = Json::object();
  for (const LedgerEntry& entry : ledger) {
    if (!entry.satisfied()) failing[entry.item_id] = entry.evidence;
  }
  return {Agent::kVerifier, Agent::kManager, MessageKind::kLedger,
          fmt::format("{} of {} entries hold", ledger.size() - failing.size(), ledger.size()),
          ShareJson({{"failing", failing}})};
}

AgentMessage TimelineMessage(const Timeline& timeline) {
  return {Agent::kManager, Agent::kUser, MessageKind::kTimeline,
          fmt::format("clips: {}; length: {:.3f} s", timeline.clips.size(), timeline.Seconds())};
}

}  // namespace cineloom
