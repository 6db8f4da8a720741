#pragma once

#include <string_view>

// Notices of the parts that a model did not write.

namespace cineloom {

class Memory;

inline constexpr std::string_view kContextTooSmall =
    "the question does not fit the model's context; give the server a larger one";

// Each replaces the notices of its stage. `cause` is that of the first failure.
void NoteGapsInShots(std::string_view cause, Memory& memory);
void NoteGapsInStory(std::string_view cause, Memory& memory);

}  // namespace cineloom
