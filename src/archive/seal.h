#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

// A checksum of a whole archive, since HDF5 has none for text. It follows the last byte that HDF5
// owns, where readers ignore it and a program that changes the file cuts it off.

namespace cineloom {

// Gives errno, or 0.
int AppendSeal(const std::filesystem::path& file);

int64_t SizeOfOpenFile(int descriptor);

// Whether the file's first `size` bytes are followed by their seal and by nothing else.
bool HasSealAt(int descriptor, int64_t size);

// The seal that the file ends with, unchecked. Empty if it has none, or cannot be read.
std::string ReadSeal(const std::filesystem::path& file);

}  // namespace cineloom
