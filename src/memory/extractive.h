#pragma once

// The built-in reasoner's narrative, which quotes and counts but invents nothing.

namespace cineloom {

class Memory;

// Writes all four levels anew. The memory has its events and characters.
void NarrateExtractively(Memory& memory);

// The same, but only for a memory from an archive that is older than its narrative layers.
void EnsureNarrative(Memory& memory);

}  // namespace cineloom
