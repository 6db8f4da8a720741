#include "render/video.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "media/audio_reader.h"
#include "media/deinterlacer.h"
#include "media/mp4_writer.h"
#include "render/schedule.h"

namespace cineloom {
namespace {

// Long enough to take the click out of a join, and too short to hear.
constexpr int64_t kFadeSamples = kSampleRate * 5 / 1000;

struct OpenFilm {
  OpenFilm(const Memory& source, const Canvas& canvas)
      : memory(source),
        pictures(source.film(), source.media()),
        sound(source.film(), source.media()),
        fitter(source.film(), source.media(), canvas) {}

  const Memory& memory;
  VideoReader pictures;
  AudioReader sound;
  PictureFitter fitter;
};

// The picture that one clip shows at any moment, for moments that ascend.
class ClipPictures {
 public:
  ClipPictures(OpenFilm& film, const PlacedClip& clip) : film_(film), pictures_(film.pictures) {
    const auto& ticks = film.memory.frame_ticks();
    const auto after = std::ranges::upper_bound(ticks, clip.start_ticks);
    film.pictures.Seek(after == ticks.begin() ? 0 : *std::prev(after), clip.end_ticks);
    next_ = pictures_.Next();
    if (!next_) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("cannot decode {} at {}", Printable(film.memory.film().path()),
                              FormatClock(Time{clip.start_ticks, clip.Tick()}.Seconds())));
    }
  }

  AVFrame& At(int64_t ticks) {
    std::optional<Picture> newest;
    while (next_ && (next_->ticks <= ticks || (!shown_ && !newest))) {
      newest = std::exchange(next_, pictures_.Next());
    }
    if (newest) shown_ = film_.fitter.Fit(*newest);
    return *shown_;
  }

 private:
  OpenFilm& film_;
  Deinterlacer pictures_;
  std::optional<Picture> next_;
  FramePtr shown_;
};

// One clip's sound, `samples` long. It fades at a join, and never reaches past the clip's end.
class ClipSound {
 public:
  ClipSound(AudioReader& reader, const PlacedClip& clip, int64_t samples, bool runs_on)
      : reader_(reader),
        fade_in_(!clip.continues),
        end_(runs_on ? INT64_MAX
                     : std::min(samples, Time{clip.end_ticks - clip.start_ticks, clip.Tick()}.In(
                                             kSampleTime))) {
    if (!clip.continues) reader.Seek(clip.start_ticks);
  }

  // Valid until the next call.
  std::span<const float> Next(int64_t count) {
    samples_.resize(count * kChannels);
    reader_.Read(samples_);
    for (int64_t i = 0; i < count; ++i, ++position_) {
      const int64_t from_edge = std::min(fade_in_ ? position_ : kFadeSamples, end_ - 1 - position_);
      if (from_edge >= kFadeSamples) continue;
      const float gain = static_cast<float>(std::max<int64_t>(from_edge, 0)) / kFadeSamples;
      for (float& sample : std::span(samples_).subspan(i * kChannels, kChannels)) sample *= gain;
    }
    return samples_;
  }

 private:
  AudioReader& reader_;
  bool fade_in_;
  int64_t end_;
  int64_t position_ = 0;
  std::vector<float> samples_;
};

}  // namespace

void RenderVideo(const Schedule& schedule, const std::filesystem::path& path,
                 const Checkpoint& checkpoint) {
  Mp4Writer writer(path, schedule.canvas.width, schedule.canvas.height, schedule.rate);
  // Sound is measured out by the frames, so it cannot drift from them.
  const auto sample_at = [&](int64_t frame) { return schedule.At(frame).In(kSampleTime); };
  const Rational half_frame{schedule.rate.den, 2 * schedule.rate.num};
  std::unique_ptr<OpenFilm> film;
  for (size_t index = 0; index < schedule.clips.size(); ++index) {
    const PlacedClip& clip = schedule.clips[index];
    if (!film || &film->memory != clip.source)
      film = std::make_unique<OpenFilm>(*clip.source, schedule.canvas);
    const bool runs_on = index + 1 < schedule.clips.size() && schedule.clips[index + 1].continues;
    ClipPictures pictures(*film, clip);
    ClipSound sound(film->sound, clip,
                    sample_at(clip.first_frame + clip.frames) - sample_at(clip.first_frame),
                    runs_on);
    for (int64_t i = 0; i < clip.frames; ++i) {
      const int64_t frame = clip.first_frame + i;
      checkpoint(static_cast<double>(frame) / static_cast<double>(schedule.Frames()));
      // The middle of a frame is safe from rounded timestamps, and centres any error of rate.
      const int64_t ticks =
          clip.start_ticks + Time{2 * i + 1, half_frame}.In(clip.Tick(), Rounding::kDown);
      writer.AddPicture(pictures.At(ticks), /*key=*/i == 0);
      writer.AddSound(sound.Next(sample_at(frame + 1) - sample_at(frame)));
    }
  }
  writer.Finish();
}

}  // namespace cineloom
