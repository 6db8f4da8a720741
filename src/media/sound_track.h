#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The whole sound of a film or a sound file, as FFmpeg's own tool would extract it. All throw
// Error(kBadInput) for a file that cannot be opened, and the last two for one without sound.

namespace cineloom {

// By the file's header; nothing if it has no sound.
std::optional<double> SoundTrackSeconds(const std::filesystem::path& path);

std::vector<int16_t> MonoSoundTrack(const std::filesystem::path& path, int rate);

// In stereo, at 192 kb/s.
std::string SoundTrackAsMp3(const std::filesystem::path& path);

}  // namespace cineloom
