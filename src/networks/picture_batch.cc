#include "networks/picture_batch.h"

#include <algorithm>

namespace cineloom {

std::span<float> PictureBatch::RoomOnGpu() {
  while (!on_gpu_) {
    try {
      on_gpu_.emplace(room_ * ItemSize());
    } catch (const GpuFull&) {
      if (room_ == 1) throw;
      room_ /= 2;
    }
  }
  return on_gpu_->span();
}

void PictureBatch::Add(const YuvPlanes& picture, const Affine& to_picture) {
  const size_t size = ItemSize();
  GpuStream* gpu = StreamOfThread();
  if (gpu == nullptr) {
    on_host_.resize(on_host_.size() + size);
    WarpToTensor(picture, to_picture, layout_, std::span(on_host_).last(size));
  } else if (const std::span<float> item = RoomOnGpu().subspan(count_ * size, size);
             picture.on_gpu) {
    gpu->WarpToTensor(FrameOf(picture), to_picture, layout_, item);
  } else {
    on_host_.resize(size);
    WarpToTensor(picture, to_picture, layout_, on_host_);
    gpu->Copy(item.data(), on_host_.data(), item.size_bytes());
  }
  ++count_;
}

void PictureBatch::Clear() {
  count_ = 0;
  on_host_.clear();
  on_gpu_.reset();
}

TensorView PictureBatch::View() const {
  return {{count_, 3, layout_.height, layout_.width},
          on_gpu_ ? std::span<const float>(on_gpu_->span()).first(count_ * ItemSize()) : on_host_,
          on_gpu_.has_value()};
}

std::vector<Tensor> RunOnPicture(const Session& session, const YuvPlanes& picture,
                                 const Affine& to_picture, const TensorLayout& layout) {
  if (GpuInUse() == nullptr) {
    // Megabytes of fresh pages for each picture would cost more than the warp.
    thread_local std::vector<float> input;
    const size_t size = size_t{3} * layout.width * layout.height;
    input.resize(std::max(input.size(), size));
    WarpToTensor(picture, to_picture, layout, std::span(input).first(size));
    return session.RunBatch({{1, 3, layout.height, layout.width}, std::span(input).first(size)});
  }
  PictureBatch batch(layout, 1);
  batch.Add(picture, to_picture);
  return session.RunBatch(batch.View());
}

}  // namespace cineloom
