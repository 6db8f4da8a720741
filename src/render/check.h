#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/checkpoint.h"
#include "base/time.h"
#include "media/video_trace.h"

// The manager's check of a render.

namespace cineloom {

// What is wrong with a decoded video, against what the timeline and the films make it; nothing if
// it is sound.
std::optional<std::string> FaultIn(const DecodedVideo& found, const VideoTrace& meant,
                                   Rational rate);

// Has `write` make a video under another name and say what it put there, decodes that, and gives it
// the name `path` if it is sound. Otherwise it tries once more, and then throws Error(kSystem).
// Gives the first try's fault, if it had one.
std::optional<std::string> PublishChecked(
    const std::filesystem::path& path, Rational rate,
    const std::function<VideoTrace(const std::filesystem::path&)>& write,
    const Checkpoint& checkpoint);

}  // namespace cineloom
