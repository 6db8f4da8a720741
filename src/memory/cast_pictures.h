#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "memory/identify_faces.h"

namespace cineloom {

class Toolkit;

struct CastPicture {
  // The cast's characters are the first of a memory's, in the same order.
  int character = 0;
  std::filesystem::path path;
  // Of its content; empty if it cannot be read.
  std::string hash;
};

// None if there is no cast file, or it cannot be used.
std::vector<CastPicture> FindCastPictures(const std::filesystem::path& cast_file);

// Whether the memory holds the embedding of every picture that can be read.
bool HasPortraits(const std::vector<CastPicture>& pictures, const Memory& memory);

// Takes each picture's embedding from the memory, or else makes and stores it. `toolkit` has the
// models that embedded the film's faces, or is null. A picture that cannot be used leaves a
// warning.
std::vector<Reference> EmbedCast(const std::vector<CastPicture>& pictures, const Toolkit* toolkit,
                                 Memory& memory);

}  // namespace cineloom
