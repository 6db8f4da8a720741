#include "perceive/subtitle_reader.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cineloom {

SubtitlePictureReader::SubtitlePictureReader(const Model& recognition) : recognizer_(recognition) {}

const std::string& SubtitlePictureReader::Read(const SubtitlePicture& picture) {
  // Clean letters of a script that it knows score higher.
  constexpr float kLeastScore = 0.8F;
  // More than a screen can hold.
  constexpr size_t kMostRows = 32;
  constexpr uint8_t kNoColour = 128;

  std::vector<SubtitleRow> rows;
  for (const SubtitleBitmap& part : picture.parts)
    std::ranges::move(CutSubtitleRows(part), std::back_inserter(rows));
  if (rows.size() > kMostRows) rows.clear();
  if (rows == last_rows_) return last_text_;
  last_rows_ = std::move(rows);
  last_text_.clear();
  for (const SubtitleRow& row : last_rows_) {
    const Plane grey{&kNoColour, 1, 1, 1};
    const YuvPlanes sheet{{row.ink.data(), row.width, row.width, row.height}, grey, grey, true};
    const Box whole = WholeOf(sheet);
    const Reading reading = recognizer_.Read(sheet, {&whole, 1}).front();
    if (reading.score >= kLeastScore) last_text_.append(reading.text).append("\n");
  }
  return last_text_;
}

}  // namespace cineloom
