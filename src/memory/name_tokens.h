#pragma once

#include <span>
#include <string>
#include <string_view>

// Stored text names characters by token, as schema/memory.proto describes.

namespace cineloom {

class Memory;

std::string TokenOf(int character);

// Plain text as stored text, with no token in it.
std::string Verbatim(std::string_view text);

// Plain text as stored text, with a token for each character's name outside quotation marks.
std::string Tokenise(const Memory& memory, std::string_view text);

// Stored text as people read it.
std::string Spell(const Memory& memory, std::string_view stored);

// `places` has the new row of each character.
std::string RepointTokens(std::span<const int> places, std::string_view stored);

}  // namespace cineloom
