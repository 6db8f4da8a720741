#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/grounding.h"
#include "agents/history.h"
#include "timeline/ledger.h"

// The loop's messages, each with its sender, receiver, text and payload.

namespace cineloom {

// "30 s", "at least 5 s, at most 10 s" or "any".
std::string LengthInWords(const Length& length);

AgentMessage BriefMessage(const Brief& brief);
AgentMessage BlueprintMessage(const std::vector<Stage>& stages);
AgentMessage ExclusionMessage(const Request& request);
AgentMessage StageMessage(int number, const Stage& stage);
// The films of a large corpus in which a stage is looked for, and why these.
AgentMessage ScopeMessage(const std::vector<std::string>& films, const std::string& why);
AgentMessage EvidenceMessage(const std::vector<Passage>& passages);
AgentMessage ObjectionMessage(const Grounding& objection);
AgentMessage RevisionMessage(const std::vector<Stage>& stages);
// `item_id` is that of the entry which the patch is to mend, or empty for the first cut.
AgentMessage PatchMessage(const nlohmann::ordered_json& patch, const std::string& item_id);
// The entries that fail after a patch.
AgentMessage LedgerMessage(const Ledger& ledger);
AgentMessage TimelineMessage(const Timeline& timeline);

}  // namespace cineloom
