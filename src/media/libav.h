#pragma once

// Owners and error handling for libav. Only the sources of media/ include this.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <filesystem>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "base/error.h"
#include "media/picture.h"

namespace cineloom {

template <auto Free>
struct FreeBy {
  template <typename T>
  void operator()(T* object) const {
    Free(&object);
  }
};

using CodecPtr = std::unique_ptr<AVCodecContext, FreeBy<avcodec_free_context>>;
using InputPtr = std::unique_ptr<AVFormatContext, FreeBy<avformat_close_input>>;
using PacketPtr = std::unique_ptr<AVPacket, FreeBy<av_packet_free>>;

template <typename T>
T* Allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

inline FramePtr NewFrame() { return FramePtr(Allocated(av_frame_alloc())); }
inline PacketPtr NewPacket() { return PacketPtr(Allocated(av_packet_alloc())); }

std::string AvErrorText(int code);

// Throws Error(kind, "`what`: libav's text") if `code` is negative.
void CheckAv(int code, std::string_view what, ErrorKind kind = ErrorKind::kSystem);

// Without the prefix, libav takes "Alien:" in "Alien:Covenant.mkv" for a protocol.
inline std::string FileUrl(const std::filesystem::path& path) { return "file:" + path.native(); }

// Keeps libav's own log off standard error, unless CINELOOM_LIBAV_LOG is set. Its lines name no
// film, so we report what matters ourselves.
void SilenceLibav();

// How many errors demuxers have logged on this thread, shown or not.
int64_t DemuxerComplaints();

// Above 12K cinema. Decoders refuse more, so that no header can exhaust memory.
inline constexpr int64_t kMaxPicturePixels = int64_t{1} << 27;

// A one-thread decoder whose packets and frames count `ticks_per_second`; null if there is none.
// `prepare` gets it before it is opened.
CodecPtr OpenDecoder(const AVStream& stream, int64_t ticks_per_second,
                     const std::function<void(AVCodecContext&)>& prepare = {});

// avcodec_send_packet and avcodec_receive_frame, with their time counted as decoding.
int SendPacket(AVCodecContext& decoder, const AVPacket* packet);
int ReceiveFrame(AVCodecContext& decoder, AVFrame& frame);

}  // namespace cineloom
