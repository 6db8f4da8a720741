#pragma once

#include <string>
#include <vector>

#include "networks/text_recognizer.h"
#include "perceive/subtitle_rows.h"

namespace cineloom {

// Turns picture subtitles into text. Their ground is clear, so no network need find the rows.
class SubtitlePictureReader {
 public:
  explicit SubtitlePictureReader(const Model& recognition);

  // Its rows, each ended by a line break. Empty if none can be read.
  const std::string& Read(const SubtitlePicture& picture);

 private:
  TextRecognizer recognizer_;
  // Discs and broadcasts send one picture again and again.
  std::vector<SubtitleRow> last_rows_;
  std::string last_text_;
};

}  // namespace cineloom
