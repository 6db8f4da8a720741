#pragma once

#include <memory>
#include <string>
#include <tuple>

#include "media/picture.h"

struct AVFilterContext;
struct AVFilterGraph;

namespace cineloom {

// A chain of libavfilter's video filters, for frames of one size and format.
class FilterGraph {
 public:
  // `filters` is in FFmpeg's syntax, and must never hold users' text.
  FilterGraph(const AVFrame& like, const std::string& filters);

  bool Takes(const AVFrame& frame) const { return ShapeOf(frame) == shape_; }

  // Null ends the input.
  void Push(AVFrame* frame);

  // Null when it needs more input, or has ended.
  FramePtr Pull();

 private:
  using Shape = std::tuple<int, int, int, int, int, int, int, int>;
  struct GraphFreer {
    void operator()(AVFilterGraph* graph) const;
  };

  static Shape ShapeOf(const AVFrame& frame);

  Shape shape_;
  std::unique_ptr<AVFilterGraph, GraphFreer> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
};

}  // namespace cineloom
