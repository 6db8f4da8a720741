#include "media/packet_index.h"

#include <algorithm>

#include "media/demuxer.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

int64_t MedianStep(std::vector<int64_t> times) {
  std::ranges::sort(times);
  std::vector<int64_t> steps;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) steps.push_back(times[i] - times[i - 1]);
  }
  if (steps.empty()) return 0;
  const auto middle = steps.begin() + static_cast<ptrdiff_t>((steps.size() - 1) / 2);
  std::ranges::nth_element(steps, middle);
  return *middle;
}

}  // namespace

PacketIndex::PacketIndex(const AVFormatContext& input, int64_t ticks_per_second, Media& media)
    : ticks_per_second_(ticks_per_second),
      clock_may_jump_(IsBroadcastStream(input)),
      lengths_follow_decoding_(std::string_view(input.iformat->name).starts_with("mov")),
      media_(media) {}

void PacketIndex::FollowClock(const AVPacket& packet, int64_t position) {
  if (packet.dts == AV_NOPTS_VALUE) return;
  if (last_dts_) {
    // A shorter gap is lost packets, and keeps its length so that later times stay right.
    constexpr int64_t kLongestGapSeconds = 10;
    const int64_t step = packet.dts + offset_ticks_ - *last_dts_;
    // Where two recordings are joined, the second may start only a picture or two back.
    const bool overlaps = step < 0 && (packet.flags & AV_PKT_FLAG_KEY) != 0 &&
                          packet.pts != AV_NOPTS_VALUE && packet.pts + offset_ticks_ <= last_shown_;
    if (clock_may_jump_ && (overlaps || step < -ticks_per_second_ / 4 ||
                            step > kLongestGapSeconds * ticks_per_second_)) {
      offset_ticks_ += last_step_ - step;
      ClockJump& jump = *media_.add_clock_jumps();
      jump.set_position(position);
      jump.set_offset_ticks(offset_ticks_);
    } else if (step > 0) {
      last_step_ = step;
    }
  }
  last_dts_ = packet.dts + offset_ticks_;
}

void PacketIndex::Add(AVPacket& packet, int64_t position) {
  const bool has_pts = packet.pts != AV_NOPTS_VALUE;
  // A program stream times only the first picture that starts in each of its packs.
  const bool follows_on = !has_pts && packet.dts == AV_NOPTS_VALUE && packet.duration > 0;
  if (follows_on && last_dts_)
    packet.dts = av_sat_add64(*last_dts_ - offset_ticks_, packet.duration);
  FollowClock(packet, position);
  const bool has_dts = packet.dts != AV_NOPTS_VALUE;
  if (has_pts) packet.pts += offset_ticks_;
  if (has_dts) packet.dts += offset_ticks_;

  if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && (has_pts || has_dts) && !follows_on) {
    if (!has_pts) untimed_points_.push_back(media_.seek_points_size());
    SeekPoint& point = *media_.add_seek_points();
    point.set_ticks(has_pts ? packet.pts : packet.dts);
    point.set_position(packet.pos);
  }
  // Some containers mark no key frame, and some recordings start between two.
  if (media_.seek_points().empty()) {
    SeekPoint& start = *media_.add_seek_points();
    start.set_ticks(INT64_MIN / 2);
    start.set_position(-1);
  }
  SeekPoint& point = *media_.mutable_seek_points()->rbegin();
  point.set_frames(point.frames() + 1);
  point.set_bytes(point.bytes() + packet.size);

  // An edit list has such packets decoded but not shown.
  if ((packet.flags & AV_PKT_FLAG_DISCARD) != 0) return;
  const int64_t length = packet.duration > 0 ? packet.duration : last_step_;
  if (has_pts) {
    shown_.push_back(packet.pts);
    if (packet.pts > last_shown_ || lengths_follow_decoding_) last_length_ = length;
    last_shown_ = std::max(last_shown_, packet.pts);
  }
  if (has_dts) {
    decoded_.push_back(packet.dts);
    decoded_end_ = std::max(decoded_end_, av_sat_add64(packet.dts, length));
  }
}

void PacketIndex::Finish(int64_t origin_ticks) {
  // Without presentation times, a picture is shown as long after its decoding as the first was.
  const bool timed = shown_.size() >= decoded_.size();
  const int64_t delay = decoded_.empty() ? 0 : origin_ticks - decoded_.front();
  const int64_t shown_end = av_sat_add64(last_shown_, last_length_);
  const int64_t end = timed ? shown_end : std::max(shown_end, decoded_end_ + delay);
  duration_ticks_ = end > origin_ticks ? end - origin_ticks : 0;
  usual_step_ticks_ = MedianStep(std::move(timed ? shown_ : decoded_));

  auto& points = *media_.mutable_seek_points();
  for (const int index : untimed_points_) points[index].set_ticks(points[index].ticks() + delay);
  // Only ascending points can be searched; one that is out of order joins the one before it.
  int kept = 0;
  for (int i = 0; i < points.size(); ++i) {
    const int64_t ticks = points[i].ticks() - origin_ticks;
    if (kept > 0 &&
        (ticks <= std::max<int64_t>(points[kept - 1].ticks(), 0) || ticks >= duration_ticks_)) {
      points[kept - 1].set_frames(points[kept - 1].frames() + points[i].frames());
      points[kept - 1].set_bytes(points[kept - 1].bytes() + points[i].bytes());
      continue;
    }
    points[i].set_ticks(kept == 0 ? 0 : ticks);
    points.SwapElements(kept++, i);
  }
  points.DeleteSubrange(kept, points.size() - kept);
}

}  // namespace cineloom
