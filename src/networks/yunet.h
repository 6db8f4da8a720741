#pragma once

#include <vector>

#include "networks/face.h"
#include "networks/session.h"

namespace cineloom {

// Finds faces. `model` must outlive it.
class YuNet {
 public:
  explicit YuNet(const Model& model);

  // Searches `area`, which may reach beyond the picture, at a scale that gives its longest side
  // `side` pixels; a graph of fixed size has its own scale. The surest faces come first.
  std::vector<Face> Detect(const YuvPlanes& picture, const Box& area, int side) const;

 private:
  void Search(const YuvPlanes& picture, const Box& area, int side, std::vector<Face>& faces) const;

  const Model& model_;
  Session session_;
};

}  // namespace cineloom
