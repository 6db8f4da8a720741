#include "media/libav.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <mutex>

#include "base/cpu_time.h"

namespace cineloom {
namespace {

thread_local int64_t complaints_of_demuxers = 0;

void CountAndLog(void* source, int level, const char* format, va_list arguments) {
  if (level <= AV_LOG_ERROR && source != nullptr &&
      *static_cast<const AVClass**>(source) == avformat_get_class()) {
    ++complaints_of_demuxers;
  }
  av_log_default_callback(source, level, format, arguments);
}

}  // namespace

int64_t DemuxerComplaints() { return complaints_of_demuxers; }

std::string AvErrorText(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

void CheckAv(int code, std::string_view what, ErrorKind kind) {
  if (code < 0) throw Error(kind, fmt::format("{}: {}", what, AvErrorText(code)));
}

void SilenceLibav() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_callback(CountAndLog);
    if (secure_getenv("CINELOOM_LIBAV_LOG") == nullptr) av_log_set_level(AV_LOG_QUIET);
  });
}

CodecPtr OpenDecoder(const AVStream& stream, int64_t ticks_per_second,
                     const std::function<void(AVCodecContext&)>& prepare) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr) return nullptr;
  CodecPtr decoder(Allocated(avcodec_alloc_context3(codec)));
  if (avcodec_parameters_to_context(decoder.get(), stream.codecpar) < 0) return nullptr;
  // Units are the parallelism; a decoder's own threads would also conceal damage unrepeatably.
  decoder->thread_count = 1;
  decoder->max_pixels = kMaxPicturePixels;
  decoder->pkt_timebase = {1, static_cast<int>(ticks_per_second)};
  if (prepare) prepare(*decoder);
  if (avcodec_open2(decoder.get(), codec, nullptr) < 0) return nullptr;
  return decoder;
}

int SendPacket(AVCodecContext& decoder, const AVPacket* packet) {
  const CpuCharge charge(&CpuTime::decoding);
  return avcodec_send_packet(&decoder, packet);
}

int ReceiveFrame(AVCodecContext& decoder, AVFrame& frame) {
  const CpuCharge charge(&CpuTime::decoding);
  return avcodec_receive_frame(&decoder, &frame);
}

}  // namespace cineloom
