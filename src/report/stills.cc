#include "report/stills.h"

#include <algorithm>

#include "archive/archive.h"
#include "media/image_file.h"
#include "memory/shot_times.h"

namespace cineloom {

Html StillAt(const Memory& memory, const ArchiveReader& archive, int64_t ticks, int among) {
  constexpr int kMostFullStills = 400;
  constexpr int kSmallStillSide = 240;
  const auto& frames = memory.key_frames();
  const auto of_shot = std::ranges::equal_range(frames, ShotAt(memory, ticks), {}, &KeyFrame::shot);
  if (of_shot.empty()) return Markup(R"(<div class="still"></div>)");
  const auto nearest = std::ranges::min_element(
      of_shot, {}, [&](const KeyFrame& frame) { return std::abs(frame.ticks() - ticks); });
  std::string jpeg = archive.ReadJpeg(static_cast<int>(nearest - frames.begin()));
  if (among > kMostFullStills) jpeg = ShrinkJpeg(std::move(jpeg), kSmallStillSide);
  return Markup(R"(<img class="still" alt="" loading="lazy" src="{}">)", JpegSource(jpeg));
}

}  // namespace cineloom
