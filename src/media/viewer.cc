#include "media/viewer.h"

#include <algorithm>
#include <cmath>

#include "media/libav.h"
#include "media/nvdec.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

Canvas CanvasFor(const Film& film) {
  // No network here gains from more.
  constexpr double kLongestSide = 2048;
  const double scale =
      std::min(1.0, kLongestSide / std::max(film.display_width(), film.display_height()));
  const auto even = [&](int length) {
    return std::max(2, 2 * static_cast<int>(std::lround(length * scale / 2)));
  };
  return {even(film.display_width()), even(film.display_height())};
}

}  // namespace

Viewer::Viewer(const Film& film, const Media& media)
    : media_(media), canvas_(CanvasFor(film)), fitter_(film, media, canvas_) {}

bool Viewer::NeedsFitting(const AVFrame& frame) const {
  return IsHdr(frame) || IsInterlaced(frame) || media_.rotation() != 0 || media_.mirrored() ||
         frame.width != canvas_.width || frame.height != canvas_.height;
}

View Viewer::Look(const Picture& picture) {
  const bool fitted = !CanViewInPlace(*picture.frame) || NeedsFitting(*picture.frame);
  View view;
  view.frame =
      fitted ? fitter_.Fit(picture) : FramePtr(Allocated(av_frame_clone(picture.frame.get())));
  view.planes = ViewInPlace(*view.frame);
  view.planes.bt709 = fitted || ColourSpaceOf(*view.frame) == AVCOL_SPC_BT709;
  return view;
}

std::optional<View> Viewer::LookOnGpu(const Picture& picture) const {
  const AVFrame& frame = *picture.frame;
  std::optional<YuvPlanes> planes = ViewOnGpu(frame);
  if (!planes || NeedsFitting(frame)) return std::nullopt;
  planes->bt709 = ColourSpaceOf(frame) == AVCOL_SPC_BT709;
  return View{*planes, FramePtr(Allocated(av_frame_clone(&frame)))};
}

}  // namespace cineloom
