#pragma once

#include <optional>
#include <vector>

#include "compute/gpu.h"
#include "networks/session.h"

namespace cineloom {

// A network's input of pictures. If the process has a GPU it lies there, so that a frame from NVDEC
// never visits the host. One thread must fill, run and clear it.
class PictureBatch {
 public:
  // It holds up to `room` pictures, or fewer if the GPU has no memory for so many.
  PictureBatch(const TensorLayout& layout, int64_t room) : layout_(layout), room_(room) {}

  // It must not be full.
  void Add(const YuvPlanes& picture, const Affine& to_picture);

  bool IsFull() const { return count_ == room_; }
  void Clear();

  // Valid until it changes.
  TensorView View() const;

 private:
  size_t ItemSize() const { return size_t{3} * layout_.width * layout_.height; }
  std::span<float> RoomOnGpu();

  TensorLayout layout_;
  int64_t room_;
  int64_t count_ = 0;
  std::vector<float> on_host_;
  std::optional<GpuFloats> on_gpu_;
};

// Runs a graph whose input is one picture.
std::vector<Tensor> RunOnPicture(const Session& session, const YuvPlanes& picture,
                                 const Affine& to_picture, const TensorLayout& layout);

}  // namespace cineloom
