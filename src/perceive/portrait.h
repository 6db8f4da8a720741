#pragma once

#include <filesystem>
#include <vector>

namespace cineloom {

class Toolkit;

// The embedding of the main face in a picture file; empty if it shows none. The toolkit must have
// both face models. Throws Error(kBadInput) if the file is no picture.
std::vector<float> EmbedPortrait(const std::filesystem::path& path, const Toolkit& toolkit);

}  // namespace cineloom
