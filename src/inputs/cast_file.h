#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cineloom {

struct CastMember {
  std::string name;
  std::vector<std::string> aliases;
  std::string actor;
  std::string description;
  // Paths of pictures, as written.
  std::vector<std::string> faces;
};

struct CastFile {
  std::string title;
  std::vector<std::string> aliases;
  int year = 0;
  // No two have the same NameKey.
  std::vector<CastMember> characters;
  // Each names the file.
  std::vector<std::string> warnings;
};

// Reads a cast.json, or throws Error(kBadInput).
CastFile ReadCastFile(const std::filesystem::path& path);

}  // namespace cineloom
