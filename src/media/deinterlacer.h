#pragma once

#include <deque>
#include <optional>

#include "media/filter_graph.h"
#include "media/video_reader.h"

namespace cineloom {

// Passes on the pictures of a reader's current range, with interlaced ones made progressive. It
// sees only that range, so no field of a neighbouring shot is mixed in.
class Deinterlacer {
 public:
  explicit Deinterlacer(VideoReader& reader) : reader_(reader) {}

  std::optional<Picture> Next();

 private:
  void Collect(FilterGraph& graph);

  VideoReader& reader_;
  std::optional<FilterGraph> graph_;
  std::deque<int64_t> ticks_inside_;
  std::deque<Picture> ready_;
  int64_t pushed_ = 0;
  bool ended_ = false;
};

}  // namespace cineloom
