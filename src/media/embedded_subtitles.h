#pragma once

#include <map>
#include <string>
#include <vector>

#include "media/libav.h"
#include "subtitles/timed_text.h"

namespace cineloom {

class Memory;

// A stream's language as ISO 639-1; empty when unknown.
std::string StreamLanguage(const AVStream& stream);

// Collects the text subtitle streams of a container as its packets go by.
class EmbeddedSubtitles {
 public:
  EmbeddedSubtitles(const AVFormatContext& input, int64_t ticks_per_second);

  // Takes a packet of any stream, with times in ticks on the container's clock.
  void Add(const AVPacket& packet);

  // Adds the tracks, their cues and any warnings to a memory whose origin and length are set.
  void Finish(Memory& memory) const;

 private:
  struct Event {
    int64_t start_ticks;
    int64_t end_ticks;
    TextCue cue;
  };
  struct Stream {
    const AVStream* stream;
    CodecPtr decoder;
    std::vector<Event> events;
    int unreadable = 0;
  };

  int64_t ticks_per_second_;
  std::map<int, Stream> streams_;
  int picture_streams_ = 0;
};

}  // namespace cineloom
