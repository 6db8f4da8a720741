#pragma once

#include <map>
#include <vector>

#include "media/libav.h"
#include "subtitles/timed_text.h"

namespace cineloom {

class Memory;

// Collects the text subtitles of a container as its packets go by, and lists its picture subtitles.
class EmbeddedSubtitles {
 public:
  EmbeddedSubtitles(const AVFormatContext& input, int64_t ticks_per_second);

  // Takes a packet of any stream, with times in ticks on the container's clock.
  void Add(const AVPacket& packet);

  // Adds the tracks, their cues and any warnings to a memory whose film and origin are set.
  void Finish(Memory& memory) const;

 private:
  struct Event {
    int64_t start_ticks;
    int64_t end_ticks;
    TextCue cue;
  };
  struct Stream {
    // Null unless it holds text that can be decoded.
    CodecPtr decoder;
    std::vector<Event> events;
    int64_t packets = 0;
    int unreadable = 0;
    // It went past a limit, and is left out.
    bool refused = false;
  };

  void AddText(const AVStream& source, const Stream& stream, Memory& memory) const;

  const AVFormatContext& input_;
  int64_t ticks_per_second_;
  std::map<int, Stream> streams_;
  size_t cues_ = 0;
};

}  // namespace cineloom
