#include "media/sound_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/files.h"
#include "media/audio_reader.h"
#include "media/demuxer.h"
#include "media/resampler.h"

namespace cineloom {
namespace {

// As with films, only containers that hold their own media.
constexpr const char* kSoundContainers =
    "aac,ac3,aiff,ape,asf,avi,caf,flac,matroska,mov,mp3,ogg,w64,wav,wv";

}  // namespace

class SoundFile::State {
 public:
  explicit State(const std::filesystem::path& path) {
    const auto refuse = [&](std::string_view cause) {
      throw Error(ErrorKind::kBadInput, fmt::format("cannot play {}: {}", Printable(path), cause));
    };
    if (InputFile(path).size() == 0) refuse("the file is empty");
    if (OpenLocalFile(path, kSoundContainers, input_) < 0) {
      refuse("it is not sound in a known format, such as MP3, FLAC, WAV, Ogg or M4A");
    }
    stream_ = av_find_best_stream(input_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
    if (stream_ < 0) refuse("it has no sound");
    const AVStream& stream = *input_->streams[stream_];
    decoder_ = OpenDecoder(stream, stream.time_base.den);
    if (!decoder_) refuse("there is no decoder for its sound");
  }

  std::string Tags() const {
    std::string tags;
    for (const AVDictionary* metadata : {input_->metadata, input_->streams[stream_]->metadata}) {
      for (const char* key :
           {"title", "artist", "album", "genre", "mood", "TMOO", "comment", "grouping"}) {
        const AVDictionaryEntry* tag = av_dict_get(metadata, key, nullptr, 0);
        if (tag != nullptr) tags += fmt::format("{}\n", tag->value);
      }
    }
    return tags;
  }

  int64_t Read(std::span<float> samples) {
    while (buffer_.size() < samples.size() && !ended_) Refill();
    const int64_t count = std::min(std::ssize(buffer_), std::ssize(samples));
    std::fill(std::copy_n(buffer_.begin(), count, samples.begin()), samples.end(), 0.0F);
    buffer_.erase(buffer_.begin(), buffer_.begin() + count);
    return count / kChannels;
  }

 private:
  void Refill() {
    const FramePtr frame = NewFrame();
    const int code = avcodec_receive_frame(decoder_.get(), frame.get());
    if (code >= 0) {
      if (frame->sample_rate <= 0 || frame->ch_layout.nb_channels <= 0) return;
      if (!resampler_ || !resampler_->Takes(*frame)) resampler_.emplace(*frame);
      resampler_->Convert(frame.get(), buffer_);
      return;
    }
    ended_ = code == AVERROR_EOF || Feed() == AVERROR_EOF;
    if (ended_ && resampler_) resampler_->Convert(nullptr, buffer_);
  }

  int Feed() {
    const PacketPtr packet = NewPacket();
    int64_t damaged = 0;
    while (ReadPacket(*input_, *packet, damaged)) {
      if (packet->stream_index == stream_) return avcodec_send_packet(decoder_.get(), packet.get());
    }
    return avcodec_send_packet(decoder_.get(), nullptr);
  }

  InputPtr input_;
  int stream_ = -1;
  CodecPtr decoder_;
  std::optional<Resampler> resampler_;
  std::vector<float> buffer_;
  bool ended_ = false;
};

SoundFile::SoundFile(const std::filesystem::path& path) : state_(std::make_unique<State>(path)) {}

SoundFile::~SoundFile() = default;

std::string SoundFile::Tags() const { return state_->Tags(); }

int64_t SoundFile::Read(std::span<float> samples) { return state_->Read(samples); }

void SoundFile::Skip(int64_t count) {
  std::vector<float> samples;
  for (; count > 0; count -= kSampleRate) {
    samples.resize(std::min<int64_t>(count, kSampleRate) * kChannels);
    if (Read(samples) == 0) return;
  }
}

}  // namespace cineloom
