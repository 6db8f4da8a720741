#pragma once

#include <filesystem>
#include <string>

#include "media/libav.h"

namespace cineloom {

class Film;
class Media;

// Opens a file in one of libav's `formats`, and gives libav's code. With `probe`, reads packets to
// learn what the header does not say of the streams.
int OpenLocalFile(const std::filesystem::path& path, const char* formats, InputPtr& input,
                  bool probe = true);

// Opens a local film and finds its streams. Throws Error(kBadInput).
InputPtr OpenContainer(const std::filesystem::path& path);

// Throws Error(kBadInput) for a picture that is past the limits.
void RequireUsableSize(const std::filesystem::path& path, int width, int height);

// The film itself, as opposed to cover art or a thumbnail track; null if there is none.
AVStream* FindPictureStream(const AVFormatContext& input);

// MPEG program and transport streams have no index, and their clocks may jump, so only byte
// positions identify a place in them.
bool IsBroadcastStream(const AVFormatContext& input);

// Reads the next packet of any stream; false at the end. Reads on past damage, and counts it.
bool ReadPacket(AVFormatContext& input, AVPacket& packet, int64_t& damaged);

// Puts a packet's times into `ticks_per_second`, and adds `offset_ticks`.
void Retime(const AVFormatContext& input, int64_t ticks_per_second, int64_t offset_ticks,
            AVPacket& packet);

// Reads one stream of a probed film, with packet times in the film's ticks. `film` and `media` must
// outlive it.
class Demuxer {
 public:
  // A DVD shows that it has a stream only with its first packet. With `may_come_late`, stream()
  // must wait for that.
  Demuxer(const Film& film, const Media& media, int stream, bool may_come_late = false);

  AVFormatContext& input() const { return *input_; }
  AVStream& stream() const { return *input_->streams[stream_]; }
  int64_t damaged() const { return damaged_; }

  // The last seek point at or before `ticks`, else the first.
  int SeekPointFor(int64_t ticks) const;

  // Goes to a seek point; the first stands for the start of the file. It may land early and,
  // rarely, late. False if the container cannot go there.
  bool Seek(int point);

  // Null at the end.
  PacketPtr Next();

 private:
  void Open();
  int64_t ClockOffset() const;

  const Film& film_;
  const Media& media_;
  int stream_;
  bool may_come_late_;
  InputPtr input_;
  bool at_start_ = true;
  int64_t position_ = 0;
  int64_t damaged_ = 0;
};

}  // namespace cineloom
