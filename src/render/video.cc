#include "render/video.h"

#include <algorithm>

#include "media/mp4_writer.h"
#include "media/still_encoder.h"
#include "render/captions.h"
#include "render/check.h"
#include "render/cover.h"
#include "render/picture_track.h"
#include "render/sound_track.h"
#include "render/text_track.h"
#include "subtitles/srt.h"

namespace cineloom {
namespace {

constexpr int kDraftCrf = 28;
// The share of the work that comes before the check.
constexpr double kWritingShare = 0.9;
// The cover's card dissolves into the first clip.
constexpr Time kCardDissolve{500, kMilliseconds};

// The finished pictures of a video: the card, the clips and the texts, faded at the ends.
class Compositor {
 public:
  Compositor(const Timeline& timeline, const Sources& sources, const Schedule& schedule)
      : schedule_(schedule),
        typesetter_(schedule.canvas, timeline.dressing.font),
        cover_(timeline, sources, schedule),
        card_frames_(schedule.clips.front().first_frame),
        card_(card_frames_ > 0 ? cover_.Make(typesetter_) : nullptr),
        clips_(schedule),
        texts_(timeline, schedule, typesetter_),
        fade_in_(std::min(schedule.FramesIn(timeline.dressing.fade_in), schedule.Frames() / 2)),
        fade_out_(std::min(schedule.FramesIn(timeline.dressing.fade_out), schedule.Frames() / 2)) {}

  // Frames must ascend.
  FramePtr At(int64_t frame) {
    FramePtr picture = frame < card_frames_ ? CardAt(frame) : clips_.At(frame);
    cover_.Watch(*picture, frame);
    texts_.PaintOn(*picture, frame);
    DimPicture(*picture, std::min(ShareOfFrames(frame, fade_in_),
                                  ShareOfFrames(schedule_.Frames() - 1 - frame, fade_out_)));
    return picture;
  }

  // After the last frame.
  void Finish(Rendered& rendered) {
    rendered.cover_jpeg = JpegOfVideoPicture(*cover_.Make(typesetter_));
    rendered.warnings = typesetter_.Warnings();
  }

 private:
  static double ShareOfFrames(int64_t part, int64_t whole) {
    return part >= whole ? 1 : static_cast<double>(part) / static_cast<double>(whole);
  }

  FramePtr CardAt(int64_t frame) {
    FramePtr picture = SharePicture(*card_);
    const double left = ShareOfFrames(
        card_frames_ - frame, std::min(schedule_.FramesIn(kCardDissolve), card_frames_ / 4));
    if (left < 1) DissolvePicture(*picture, *clips_.At(frame), 1 - left);
    return picture;
  }

  const Schedule& schedule_;
  Typesetter typesetter_;
  CoverMaker cover_;
  int64_t card_frames_;
  FramePtr card_;
  PictureTrack clips_;
  TextTrack texts_;
  int64_t fade_in_;
  int64_t fade_out_;
};

}  // namespace

Rendered RenderVideo(const Timeline& timeline, const Sources& sources, bool draft,
                     const std::filesystem::path& path, const Checkpoint& checkpoint) {
  const Schedule schedule = MakeSchedule(timeline, sources, draft);
  const int crf = timeline.dressing.output.crf;
  const VideoEncoding encoding{schedule.canvas.width, schedule.canvas.height, schedule.rate,
                               draft ? std::max(crf, kDraftCrf) : crf, draft};
  Rendered rendered;
  const auto write = [&](const std::filesystem::path& pending) {
    SoundTrack sound(schedule, timeline.dressing, checkpoint);
    Compositor pictures(timeline, sources, schedule);
    Mp4Writer writer(pending, path, encoding);
    VideoTrace meant;
    const auto sample_at = [&](int64_t frame) { return schedule.At(frame).In(kSampleTime); };
    for (int64_t frame = 0; frame < schedule.Frames(); ++frame) {
      checkpoint(kWritingShare * static_cast<double>(frame) /
                 static_cast<double>(schedule.Frames()));
      const FramePtr picture = pictures.At(frame);
      const std::span<const float> samples = sound.Next(sample_at(frame + 1) - sample_at(frame));
      meant.AddPicture(*picture);
      meant.AddSound(samples);
      writer.AddPicture(*picture, /*key=*/std::ranges::binary_search(schedule.clips, frame, {},
                                                                     &PlacedClip::first_frame));
      writer.AddSound(samples);
    }
    writer.Finish();
    pictures.Finish(rendered);
    return meant;
  };
  const std::optional<std::string> fault =
      PublishChecked(path, schedule.rate, write,
                     [&](double share) { checkpoint(std::lerp(kWritingShare, 1.0, share)); });
  if (fault) rendered.warnings.push_back("the video was made twice, as the first time " + *fault);
  rendered.srt = FormatSrt(CaptionsFor(schedule));
  return rendered;
}

}  // namespace cineloom
