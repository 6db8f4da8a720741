#pragma once

// The built-in reasoner's narrative, which quotes and counts but invents nothing.

namespace cineloom {

class Memory;

// Writes the events' participants, and every part of the four levels that no language model wrote.
// The memory has its events and characters.
void NarrateExtractively(Memory& memory);

// The same, but only for a memory from an archive that is older than its narrative layers.
void EnsureNarrative(Memory& memory);

}  // namespace cineloom
