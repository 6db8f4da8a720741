#pragma once

#include <filesystem>

#include "media/viewer.h"

namespace cineloom {

// Reads a JPEG, PNG, WebP, GIF, BMP or TIFF file, known by its content, and turns it as its EXIF
// data says. Throws Error(kBadInput).
View ReadImageFile(const std::filesystem::path& path);

}  // namespace cineloom
