#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/checkpoint.h"

namespace cineloom {

class Memory;

// Raise it when the same observations would give other shots, key frames or palettes.
inline constexpr int kLinkShotsVersion = 1;

// Gives the JPEG picture of a key frame, by its index.
using KeyFramePictures = std::function<std::string(int)>;

// Joins what the watch units saw into a probed memory's frame times, picture area, shots, key
// frames and observations. `files` are in the film's order, and must last as long as the result is
// used. `by_network` takes the shots from the neural detector's scores.
KeyFramePictures LinkShots(std::vector<std::filesystem::path> files, bool by_network,
                           Memory& memory, const Checkpoint& checkpoint);

}  // namespace cineloom
