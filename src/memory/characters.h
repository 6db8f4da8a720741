#pragma once

#include <optional>
#include <string_view>

// Changes to a memory's table of characters, which keep the rows that point into it right.

namespace cineloom {

class Memory;

// By name, or by an alias that only one has.
std::optional<int> FindCharacter(const Memory& memory, std::string_view name);

// Whether the name is of the kind that LabelStrangers gives.
bool IsLabel(std::string_view name);

void CountScreenTime(Memory& memory);

// Calls the characters that were found "Person 1", "Person 2" and so on, by their screen time, and
// puts them in that order after the listed ones.
void LabelStrangers(Memory& memory);

// Gives all that is `from`'s to `into`, and removes its row. Its names become aliases.
void MergeCharacter(int from, int into, Memory& memory);

// The old name is set free, so that two can be swapped.
void RenameCharacter(int character, std::string_view name, Memory& memory);

}  // namespace cineloom
