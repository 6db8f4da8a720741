#pragma once

#include <filesystem>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// Any bytes at all, for a parser to read.
struct FuzzInput {
  std::string_view bytes;
  // For scratch files.
  std::filesystem::path folder;

  std::filesystem::path AsFile(std::string_view name) const;

  // For files that name other files: without the marks by which a path could leave the folder.
  std::filesystem::path AsConfinedFile(std::string_view name) const;
};

// A parser, and what it promises of any input. Its seeds are in tests/fuzz/inputs/NAME.
struct FuzzTarget {
  std::string_view name;
  void (*read)(const FuzzInput& input);

  // False if the input was refused with a readable Error. Any other exception is a finding.
  bool Accepts(const FuzzInput& input) const;

  // GoogleTest puts this into the tests' names.
  friend std::ostream& operator<<(std::ostream& out, const FuzzTarget& target) {
    return out << target.name;
  }
};

std::vector<FuzzTarget> TextTargets();
std::vector<FuzzTarget> InputTargets();
std::vector<FuzzTarget> ReplyTargets();
std::vector<FuzzTarget> AllFuzzTargets();

inline void Promise(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(std::string("broken promise: ") + promise);
}

}  // namespace cineloom
