#pragma once

#include <span>
#include <vector>

namespace cineloom {

class Memory;

// What a memory holds on a stretch of its film, as rows of its tables.
struct Evidence {
  // Characters, in the order in which they are first seen, and first speak.
  std::vector<int> seen;
  std::vector<int> speakers;
  // These are ascending. Notes are the cues of description tracks.
  std::vector<int> lines;
  std::vector<int> notes;
  std::vector<int> key_frames;
};

// One for each shot. A line that runs over a cut belongs to both shots.
std::vector<Evidence> GatherEvidence(const Memory& memory);

// Of consecutive shots together.
Evidence Joined(std::span<const Evidence> shots);

}  // namespace cineloom
