#pragma once

#include <string_view>
#include <vector>

#include "networks/pixels.h"
#include "networks/session.h"

namespace cineloom {

inline constexpr std::string_view kPersonLabel = "person";

struct Object {
  Box box;
  float score = 0;
  std::string_view label;
};

// Finds people and COCO's other 79 kinds of things. `model` must outlive it.
class YoloX {
 public:
  explicit YoloX(const Model& model);

  // The surest come first. Boxes lie within the picture.
  std::vector<Object> Detect(const YuvPlanes& picture) const;

 private:
  const Model& model_;
  Session session_;
};

}  // namespace cineloom
