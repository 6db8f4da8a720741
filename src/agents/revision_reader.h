#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/revision_words.h"

namespace cineloom {

// One change to the footage, with the kinds and groups that configs/revising.yaml explains.
struct AskedChange : Phrasing {
  // As the user wrote it.
  std::string text;
};

struct FollowUp {
  std::vector<AskedChange> changes;
  // Requests for the editor's tools, in words that it knows.
  std::vector<std::string> operations;
  // The clauses that are neither.
  std::vector<std::string> unread;
};

FollowUp ReadFollowUp(std::string_view text);

}  // namespace cineloom
