#pragma once

#include <filesystem>
#include <string>

namespace cineloom {

// $CINELOOM_HOME/models, which need not exist. Empty for a user without a home.
std::filesystem::path ModelCache();

// A file's SHA-256. That of a large file is noted in the cache, if that can be written, and taken
// from there for as long as the file's size and times stay the same.
std::string DigestOf(const std::filesystem::path& file);

// Notes a digest that has just been verified.
void NoteDigest(const std::filesystem::path& file, const std::string& sha256);

}  // namespace cineloom
