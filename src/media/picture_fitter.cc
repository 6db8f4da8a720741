#include "media/picture_fitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "media/libav.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// Fills in untagged colour the way players do, and drops what filters would act on a second time.
void SettleTags(AVFrame& frame) {
  frame.colorspace = ColourSpaceOf(frame);
  if (IsHdr(frame)) {
    if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) frame.color_primaries = AVCOL_PRI_BT2020;
  } else {
    // Among the curves and primaries of ordinary video, conversion costs much and shows little.
    frame.color_trc = AVCOL_TRC_BT709;
    frame.color_primaries = AVCOL_PRI_BT709;
  }
  av_frame_remove_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
}

std::string UprightFilters(const Media& media) {
  std::string filters;
  if (media.rotation() == 90) filters = "transpose=clock,";
  if (media.rotation() == 180) filters = "hflip,vflip,";
  if (media.rotation() == 270) filters = "transpose=cclock,";
  return media.mirrored() ? filters + "hflip," : filters;
}

// An even length; a rounding error's worth of black beside it would only look like a fault.
int FittedLength(double wanted, int room) {
  if (wanted >= room - 2) return room;
  return std::max(2, 2 * static_cast<int>(std::lround(wanted / 2)));
}

}  // namespace

std::string PictureFitter::FiltersFor(const AVFrame& frame) const {
  // One field is enough for a still. Video comes here already deinterlaced.
  std::string filters = IsInterlaced(frame) ? "field=top," : "";
  filters += UprightFilters(media_);

  const double pixel = frame.sample_aspect_ratio.num > 0 ? av_q2d(frame.sample_aspect_ratio) : 1;
  double aspect = frame.width * pixel / frame.height;
  if (media_.rotation() % 180 != 0) aspect = 1 / aspect;

  // The bars were measured on the film's usual shape, which a broadcast can leave half way.
  const double width = film_.display_width();
  const double height = film_.display_height();
  if (canvas_.crop_bars && std::abs(aspect * height / width - 1) < 0.02) {
    const Area& area = film_.picture_area();
    filters += fmt::format("crop=iw*{}:ih*{}:iw*{}:ih*{},", area.width() / width,
                           area.height() / height, area.x() / width, area.y() / height);
    aspect = static_cast<double>(area.width()) / area.height();
  }

  const bool still = canvas_.use == Canvas::Use::kStill;
  filters +=
      fmt::format("scale={}:{}:flags={}:interl=0:out_color_matrix={}:out_range={}",
                  FittedLength(canvas_.height * aspect, canvas_.width),
                  FittedLength(canvas_.width / aspect, canvas_.height), still ? "area" : "bicubic",
                  still ? "bt470" : "bt709", still ? "pc" : "tv");
  if (IsHdr(frame)) filters += ":out_transfer=bt709:out_primaries=bt709:intent=perceptual";
  return filters +
         fmt::format(",format=yuv420p,pad={}:{}:-1:-1,setsar=1", canvas_.width, canvas_.height);
}

FramePtr PictureFitter::Fit(const Picture& picture) {
  const FramePtr frame(Allocated(av_frame_clone(picture.frame.get())));
  SettleTags(*frame);
  if (!graph_ || !graph_->Takes(*frame) || graph_interlaced_ != IsInterlaced(*frame)) {
    graph_.emplace(*frame, FiltersFor(*frame));
    graph_interlaced_ = IsInterlaced(*frame);
  }
  graph_->Push(frame.get());
  FramePtr fitted = graph_->Pull();
  if (!fitted) throw Error(ErrorKind::kSystem, "cannot convert the picture: no frame came out");
  // Encoders would copy captions, HDR metadata and the source's frame types into their output.
  av_frame_side_data_free(&fitted->side_data, &fitted->nb_side_data);
  fitted->pict_type = AV_PICTURE_TYPE_NONE;
  fitted->flags = 0;
  fitted->duration = 0;
  return fitted;
}

}  // namespace cineloom
