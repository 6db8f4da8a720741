#pragma once

#include <filesystem>

#include "base/checkpoint.h"

namespace cineloom {

class Asked;
class Memory;

// Raise it with any change to what ProbeFilm finds, so that archives are made again.
inline constexpr int kProbeVersion = 1;

// Reads a film's packets once and decodes only its first picture. Gives the film's path, clock,
// length and shape, its Media, and its embedded subtitles. Throws Error(kBadInput) for a file that
// holds no film, or much less of one than its header promises.
Memory ProbeFilm(const std::filesystem::path& path, const Checkpoint& checkpoint);

// The same, with the sound track and the subtitles' offset that the user asked for.
Memory ProbeFilm(const std::filesystem::path& path, const Asked& asked,
                 const Checkpoint& checkpoint);

// Whether a film that ends there lacks too much of its stated length to be used.
bool FallsShort(double found_seconds, double promised_seconds);

}  // namespace cineloom
