#pragma once

#include <span>
#include <string>
#include <vector>

#include "networks/pixels.h"
#include "networks/session.h"

namespace cineloom {

struct Reading {
  std::string text;
  // The mean probability of its characters; 0 when it has none.
  float score = 0;
  // The row, cut down to the part in which characters were read.
  Box box;
};

// PP-OCR's recogniser: reads rows of text.
class TextRecognizer {
 public:
  // The dictionary is that of the companion file, an inference.yml, or else the graph's own. Throws
  // Error(kUsage) if there is none, or if it does not fit the graph.
  explicit TextRecognizer(const Model& model);

  // One reading for each row, in their order.
  std::vector<Reading> Read(const YuvPlanes& picture, std::span<const Box> rows) const;

 private:
  Reading Decode(std::span<const float> steps, const Box& row, int padded_width) const;

  Session session_;
  TensorLayout layout_;
  // The text of each class.
  std::vector<std::string> classes_;
};

}  // namespace cineloom
