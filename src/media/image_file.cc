#include "media/image_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/files.h"
#include "media/libav.h"
#include "media/still_encoder.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

constexpr int64_t kMostBytes = int64_t{128} << 20;

// libav's demuxers would trust the file's name, and read "%d" in it as a pattern.
AVCodecID CodecOf(std::string_view bytes) {
  constexpr auto kMarks =
      std::to_array<std::pair<std::string_view, AVCodecID>>({{"\xFF\xD8\xFF", AV_CODEC_ID_MJPEG},
                                                             {"\x89PNG", AV_CODEC_ID_PNG},
                                                             {"RIFF", AV_CODEC_ID_WEBP},
                                                             {"GIF8", AV_CODEC_ID_GIF},
                                                             {"BM", AV_CODEC_ID_BMP},
                                                             {"II*", AV_CODEC_ID_TIFF},
                                                             {{"MM\0*", 4}, AV_CODEC_ID_TIFF}});
  for (const auto& [mark, codec] : kMarks) {
    if (bytes.starts_with(mark)) return codec;
  }
  return AV_CODEC_ID_NONE;
}

FramePtr Decode(std::string_view bytes, const std::string& failure) {
  const AVCodec* codec = avcodec_find_decoder(CodecOf(bytes));
  if (codec == nullptr)
    throw Error(ErrorKind::kBadInput, failure + ": it is not JPEG, PNG, WebP, GIF, BMP or TIFF");
  SilenceLibav();
  const CodecPtr decoder(Allocated(avcodec_alloc_context3(codec)));
  decoder->thread_count = 1;
  decoder->max_pixels = kMaxPicturePixels;
  CheckAv(avcodec_open2(decoder.get(), codec, nullptr), failure);
  const PacketPtr packet = NewPacket();
  CheckAv(av_new_packet(packet.get(), static_cast<int>(bytes.size())), failure);
  std::ranges::copy(bytes, packet->data);
  FramePtr frame = NewFrame();
  CheckAv(avcodec_send_packet(decoder.get(), packet.get()), failure, ErrorKind::kBadInput);
  avcodec_send_packet(decoder.get(), nullptr);
  CheckAv(avcodec_receive_frame(decoder.get(), frame.get()), failure, ErrorKind::kBadInput);
  frame->flags &= ~AV_FRAME_FLAG_INTERLACED;  // How libav marks an interlaced PNG.
  frame->sample_aspect_ratio = {1, 1};
  frame->pts = 0;
  return frame;
}

}  // namespace

View ReadImageFile(const std::filesystem::path& path) {
  return DecodeImage(ReadFile(path, kMostBytes), "cannot read the picture " + Printable(path));
}

View DecodeImage(std::string_view bytes, const std::string& failure) {
  const Picture picture{Decode(bytes, failure), 0};
  const AVFrame& frame = *picture.frame;
  Media media;
  DescribeOrientation(nullptr, frame, media);
  const bool turned = media.rotation() % 180 != 0;
  Film film;
  film.set_display_width(turned ? frame.height : frame.width);
  film.set_display_height(turned ? frame.width : frame.height);
  return Viewer(film, media).Look(picture);
}

std::string ShrinkJpeg(std::string jpeg, int longest_side) {
  const Picture picture{Decode(jpeg, "cannot read a key frame"), 0};
  if (std::max(picture.frame->width, picture.frame->height) <= longest_side) return jpeg;
  Film film;
  film.set_display_width(picture.frame->width);
  film.set_display_height(picture.frame->height);
  return StillEncoder(film, Media::default_instance(), longest_side).Encode(picture);
}

}  // namespace cineloom
