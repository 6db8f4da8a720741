#pragma once

#include <vector>

#include "networks/pixels.h"
#include "networks/session.h"

namespace cineloom {

// PP-OCR's detector: finds level rows of text.
class TextDetector {
 public:
  explicit TextDetector(const Model& model);

  // The rows within `part`, in the picture's pixels and with a margin that may reach outside it.
  // The scale is that of the whole picture, so a small part costs little.
  std::vector<Box> Find(const YuvPlanes& picture, const Box& part) const;

 private:
  Session session_;
  TensorLayout layout_;
  float least_score_;
};

}  // namespace cineloom
