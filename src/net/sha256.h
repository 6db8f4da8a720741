#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// As 64 hexadecimal digits. Publishers state this hash; our own keys use base/hash.h.

namespace cineloom {

std::string Sha256OfBytes(std::string_view bytes);

// A signal ends it with Error(kStopped).
std::string Sha256OfFile(const std::filesystem::path& path);

}  // namespace cineloom
