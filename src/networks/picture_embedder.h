#pragma once

#include <functional>
#include <span>
#include <vector>

#include "networks/picture_batch.h"
#include "networks/pixels.h"
#include "networks/session.h"

namespace cineloom {

// Embeds faces, bodies or whole pictures: their models differ only in what the manifest says. Crops
// wait until there are enough for a batch. `model` must outlive it.
class PictureEmbedder {
 public:
  // Gets an embedding of length 1.
  using Receiver = std::function<void(std::span<const float>)>;

  explicit PictureEmbedder(const Model& model);

  // Takes the crop at once, and calls `receiver` during a later Add or Flush.
  void Add(const YuvPlanes& picture, const Affine& to_picture, Receiver receiver);
  void Add(const YuvPlanes& picture, const Box& box, Receiver receiver);

  void Flush();

 private:
  const Model& model_;
  Session session_;
  PictureBatch batch_;
  std::vector<Receiver> receivers_;
};

}  // namespace cineloom
