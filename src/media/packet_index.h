#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "media/libav.h"

namespace cineloom {

class Media;

// Learns from the picture's packets, without decoding them, where decoding can start, how long the
// film is, and where its clock jumps. Times are in the film's ticks, on the container's clock.
class PacketIndex {
 public:
  // Fills `media`'s seek points and clock jumps.
  PacketIndex(const AVFormatContext& input, int64_t ticks_per_second, Media& media);

  // Takes the next packet, and moves its times past any jump of the clock. `position` is its byte
  // offset, or the last that is known.
  void Add(AVPacket& packet, int64_t position);

  // What the jumps so far add to timestamps.
  int64_t offset_ticks() const { return offset_ticks_; }

  // Ends the film, whose first picture is shown at `origin_ticks`, and makes that time zero.
  void Finish(int64_t origin_ticks);

  // Valid after Finish.
  int64_t duration_ticks() const { return duration_ticks_; }
  // The median time from one picture to the next; 0 if there is only one.
  int64_t usual_step_ticks() const { return usual_step_ticks_; }

 private:
  void FollowClock(const AVPacket& packet, int64_t position);

  int64_t ticks_per_second_;
  bool clock_may_jump_;
  // MP4 keeps lengths in decoding order, so a reordered packet has another picture's.
  bool lengths_follow_decoding_;
  Media& media_;

  int64_t offset_ticks_ = 0;
  std::optional<int64_t> last_dts_;
  int64_t last_step_ = 0;
  // Seek points that have only a decoding time, as in AVI.
  std::vector<int> untimed_points_;
  std::vector<int64_t> shown_;
  std::vector<int64_t> decoded_;
  int64_t last_shown_ = INT64_MIN;
  int64_t last_length_ = 0;
  int64_t decoded_end_ = INT64_MIN;
  int64_t duration_ticks_ = 0;
  int64_t usual_step_ticks_ = 0;
};

}  // namespace cineloom
