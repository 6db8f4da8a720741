#pragma once

#include <vector>

#include "memory/tracks.h"

namespace cineloom {

// The embedding of one of a character's pictures.
struct Reference {
  int character = 0;
  Embedding embedding;
};

// Groups the film's face tracks into people, and gives each track its character. A group that
// matches no reference, but is surely a person, becomes a new character without a name.
void IdentifyFaces(const std::vector<Reference>& references, Tracks& tracks, Memory& memory);

}  // namespace cineloom
