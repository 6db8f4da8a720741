#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "media/viewer.h"

namespace cineloom {

// Reads a JPEG, PNG, WebP, GIF, BMP or TIFF file, known by its content, and turns it as its EXIF
// data says. Throws Error(kBadInput).
View ReadImageFile(const std::filesystem::path& path);

// The same for a file's bytes. An error's message starts with `failure`.
View DecodeImage(std::string_view bytes, const std::string& failure);

// For a key frame. One that is small enough stays as it is.
std::string ShrinkJpeg(std::string jpeg, int longest_side);

}  // namespace cineloom
