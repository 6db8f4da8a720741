#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace cineloom {

// What a film's container says of it. Only a probe finds what is so.
struct FilmHeader {
  bool has_picture = false;
  // Each 0 when unknown.
  double seconds = 0;
  double rate = 0;
  int64_t pixels = 0;
  // Of the first picture, such as "01:00:00:00"; empty if it has none.
  std::string timecode;
};

// All is unknown of a file that cannot be opened.
FilmHeader ReadFilmHeader(const std::filesystem::path& path);

}  // namespace cineloom
