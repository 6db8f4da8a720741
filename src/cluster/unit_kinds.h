#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "schema/unit.pb.h"

// What the queue needs to know of each kind of unit.

namespace cineloom {

// Such as "watch".
std::string_view StageOf(const Unit& unit);

// Tells the units of one item and stage apart, alike in every run.
int64_t PartOf(const Unit& unit);

// Changes when its film or instruction does, as far as the unit knows.
std::string_view InputOf(const Unit& unit);

// Whether every rank runs it at once, as a Team.
bool IsTeamwork(const Unit& unit);

}  // namespace cineloom
