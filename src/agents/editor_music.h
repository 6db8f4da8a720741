#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "agents/editor_wishes.h"

namespace cineloom {

// The file itself, or the sound files anywhere in the folder, sorted.
std::vector<std::filesystem::path> MusicFilesIn(const std::filesystem::path& source);

// The piece that best suits the wish, by its tags, tempo and energy. A wish without a mood takes
// one from how long the clips are. Adds to `warnings` what it could not find or play.
std::optional<Music> ChooseMusic(const MusicWish& wish, double seconds_a_clip,
                                 std::vector<std::string>& warnings);

}  // namespace cineloom
