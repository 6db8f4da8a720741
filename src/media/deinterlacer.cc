#include "media/deinterlacer.h"

#include "media/libav.h"

namespace cineloom {

void Deinterlacer::Collect(FilterGraph& graph) {
  while (FramePtr frame = graph.Pull()) {
    if (ticks_inside_.empty()) return;
    ready_.push_back({std::move(frame), ticks_inside_.front()});
    ticks_inside_.pop_front();
  }
}

std::optional<Picture> Deinterlacer::Next() {
  while (ready_.empty() && !ended_) {
    std::optional<Picture> picture = reader_.Next();
    if (graph_ && (!picture || !graph_->Takes(*picture->frame))) {
      graph_->Push(nullptr);
      Collect(*graph_);
      graph_.reset();
    }
    if (!picture) {
      ended_ = true;
      break;
    }
    if (!graph_ && (picture->frame->flags & AV_FRAME_FLAG_INTERLACED) != 0) {
      graph_.emplace(*picture->frame, "bwdif=mode=send_frame:deint=interlaced");
    }
    if (!graph_) {
      ready_.push_back(std::move(*picture));
      break;
    }
    ticks_inside_.push_back(picture->ticks);
    picture->frame->pts = pushed_++;
    graph_->Push(picture->frame.get());
    Collect(*graph_);
  }
  if (ready_.empty()) return std::nullopt;
  Picture picture = std::move(ready_.front());
  ready_.pop_front();
  return picture;
}

}  // namespace cineloom
