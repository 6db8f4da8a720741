#pragma once

namespace cineloom {

class Memory;
class Outcome;

// The outcome of a unit that ends with this memory in its archive.
Outcome ArchivedOutcome(const Memory& memory, bool kept);

}  // namespace cineloom
