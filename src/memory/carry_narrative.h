#pragma once

namespace cineloom {

class Memory;

// Removes all four levels' text, with its layers and notices.
void ForgetNarrative(Memory& memory);

// Gives a newly linked memory all that a model wrote in `old` from evidence that has not changed,
// and warns of the rest. Both are of the same film.
void CarryNarrative(const Memory& old, Memory& memory);

}  // namespace cineloom
