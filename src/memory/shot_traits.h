#pragma once

#include <functional>
#include <vector>

namespace cineloom {

class Memory;

// One respect in which shots can be alike.
struct Trait {
  // The shots of which it is known, ascending.
  std::vector<int> shots;
  // Of two places in `shots`: 1 for the same, and about 0 for nothing in common.
  std::function<float(int, int)> similarity;
  // Whether a difference means something even in a film too short to show it.
  bool trusted = false;
};

// Colour, scenery, cast, words and sound. Characters' names and rows change no similarity.
std::vector<Trait> TraitsOf(const Memory& memory);

}  // namespace cineloom
