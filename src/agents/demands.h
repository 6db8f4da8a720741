#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/passage.h"
#include "timeline/ledger.h"

// What a brief demands that can be checked.

namespace cineloom {

// The names by which ledger entries mean a passage's clips: of itself, its film and its stage.
std::vector<std::string> GroupsOf(const Passage& passage);
// The name of the clips that show what the brief's exclusion number `index`, from 0, leaves out.
std::string ExclusionGroup(int index);

// A length that the whole edit is to have, or else each of some groups.
struct LengthDemand {
  std::string item_id;
  // As in "asked for each film".
  std::string subject;
  Length length;
  std::vector<std::string> groups;

  // A target may be missed by this much, so that no word need be cut.
  double Tolerance() const;
  double Least() const;
  double Most() const;
};

std::vector<LengthDemand> LengthDemands(const Brief& brief, const std::vector<Passage>& passages);

// A part of a shot that is shorter than this is a flash.
double ShortestClipSeconds(const Brief& brief);

// The brief's demands, and those that every edit has to meet.
Ledger LedgerFor(const Brief& brief, const std::vector<Passage>& passages);

}  // namespace cineloom
