#include "media/film_header.h"

#include "base/error.h"
#include "media/demuxer.h"

namespace cineloom {

FilmHeader ReadFilmHeader(const std::filesystem::path& path) {
  InputPtr input;
  try {
    input = OpenContainer(path);
  } catch (const Error&) {
    return {};
  }
  FilmHeader header;
  const AVStream* picture = FindPictureStream(*input);
  if (picture == nullptr) return header;
  header.has_picture = true;
  if (input->duration > 0 && input->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
      !IsBroadcastStream(*input)) {
    header.seconds = static_cast<double>(input->duration) / AV_TIME_BASE;
  }
  if (picture->r_frame_rate.den > 0) header.rate = av_q2d(picture->r_frame_rate);
  header.pixels = int64_t{picture->codecpar->width} * picture->codecpar->height;
  for (const AVDictionary* tags : {input->metadata, picture->metadata}) {
    if (const AVDictionaryEntry* tag = av_dict_get(tags, "timecode", nullptr, 0))
      header.timecode = tag->value;
  }
  return header;
}

}  // namespace cineloom
