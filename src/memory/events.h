#pragma once

namespace cineloom {

class Memory;

// Raise it when the same shots and lines would give other events.
inline constexpr int kEventsVersion = 2;

// Groups the memory's shots into events, by their colours and by the timing of the dialogue.
void GroupEvents(Memory& memory);

}  // namespace cineloom
