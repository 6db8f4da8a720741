#pragma once

#include <optional>
#include <string>
#include <vector>

#include "networks/pixels.h"

// Users' corrections of names. Labels can change with every analysis, so a person who was found in
// the film is pointed at by where they were seen or heard.

namespace cineloom {

class Memory;

struct Anchor {
  double seconds = 0;
  // Of a face, in shares of the picture. Without one it means whoever speaks then.
  std::optional<Box> box;
};

struct Pointer {
  std::string name;
  // Empty for a character of the cast or the subtitles, and for a new name.
  std::vector<Anchor> anchors;
};

// Renames `from`, or merges it into `to` if that is a character too.
struct Correction {
  Pointer from;
  Pointer to;
};

Pointer PointAt(const Memory& memory, int character);

// Gives the reason if the correction does not fit this memory.
std::optional<std::string> ApplyCorrection(const Correction& correction, Memory& memory);

}  // namespace cineloom
