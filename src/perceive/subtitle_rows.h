#pragma once

#include <cstdint>
#include <vector>

#include "media/subtitle_pictures.h"

namespace cineloom {

// One row of text, bright on black, with a margin.
struct SubtitleRow {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> ink;

  bool operator==(const SubtitleRow&) const = default;
};

// The rows of a picture subtitle, from the top down, without outline or box. Its colours are not
// trusted, since a DVD's palette is not in its film.
std::vector<SubtitleRow> CutSubtitleRows(const SubtitleBitmap& bitmap);

}  // namespace cineloom
