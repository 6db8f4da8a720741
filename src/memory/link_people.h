#pragma once

#include <vector>

#include "memory/identify_faces.h"

namespace cineloom {

// Raise it when the same observations would give other characters or speakers.
inline constexpr int kLinkPeopleVersion = 1;

// Works out from the memory's observations who appears in each shot, with what things, and who
// speaks each line. It runs no network. `memory` comes with its shots, events, lines and cast.
void LinkPeople(const std::vector<Reference>& references, Memory& memory);

}  // namespace cineloom
