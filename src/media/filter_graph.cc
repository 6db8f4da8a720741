#include "media/filter_graph.h"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

#include <fmt/format.h>

#include "media/libav.h"

namespace cineloom {
namespace {

constexpr std::string_view kFailure = "cannot convert the picture";

}  // namespace

void FilterGraph::GraphFreer::operator()(AVFilterGraph* graph) const {
  avfilter_graph_free(&graph);
}

FilterGraph::Shape FilterGraph::ShapeOf(const AVFrame& frame) {
  return {frame.width,
          frame.height,
          frame.format,
          frame.sample_aspect_ratio.num,
          frame.sample_aspect_ratio.den,
          frame.colorspace,
          frame.color_range,
          frame.color_trc};
}

FilterGraph::FilterGraph(const AVFrame& like, const std::string& filters)
    : shape_(ShapeOf(like)), graph_(Allocated(avfilter_graph_alloc())) {
  graph_->nb_threads = 1;
  // Times pass through as bare numbers, so the time base is of no account.
  const std::string chain = fmt::format(
      "buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/"
      "1:colorspace={}:range={},{},buffersink@out",
      like.width, like.height, like.format, static_cast<int>(like.colorspace),
      static_cast<int>(like.color_range), filters);
  CheckAv(avfilter_graph_parse_ptr(graph_.get(), chain.c_str(), nullptr, nullptr, nullptr),
          kFailure);
  CheckAv(avfilter_graph_config(graph_.get(), nullptr), kFailure);
  source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
  sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
}

void FilterGraph::Push(AVFrame* frame) {
  CheckAv(av_buffersrc_add_frame_flags(source_, frame, AV_BUFFERSRC_FLAG_KEEP_REF), kFailure);
}

FramePtr FilterGraph::Pull() {
  FramePtr frame = NewFrame();
  const int code = av_buffersink_get_frame(sink_, frame.get());
  if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return nullptr;
  CheckAv(code, kFailure);
  return frame;
}

}  // namespace cineloom
