#include "llm/throttle.h"

#include <algorithm>

#include "schema/llm.pb.h"

namespace cineloom {
namespace {

constexpr double kMinute = 60;
// The server counts arrivals, which come after the permit and before the reply, and within this.
constexpr double kLongestJourneySeconds = 5;

double ShareOfMinute(int64_t count, int limit) {
  return limit > 0 ? kMinute * std::min(1.0, static_cast<double>(count) / limit) : 0;
}

}  // namespace

bool Throttle::IsRecent(double started, double now) {
  return now <= started + kLongestJourneySeconds + kMinute;
}

bool Throttle::Admits(const Server& server, int64_t tokens, double now) {
  const auto reached = [](int64_t count, int limit) { return limit > 0 && count >= limit; };
  if (now < next_start_ || reached(in_flight_, server.in_flight()) || reached(in_flight_, width_)) {
    return false;
  }
  std::erase_if(recent_, [&](const auto& entry) { return entry.second.forgotten_at < now; });
  // So a request that is larger than a minute's tokens goes alone.
  if (recent_.empty()) return true;
  for (const auto& [permit, request] : recent_) tokens += request.tokens;
  return !reached(std::ssize(recent_), server.requests_per_minute()) &&
         !reached(tokens - 1, server.tokens_per_minute());
}

// Evenly paced, since some servers apply a minute's limit second by second.
void Throttle::Start(const Server& server, int64_t permit, int64_t tokens, double now) {
  ++in_flight_;
  if (server.requests_per_minute() == 0 && server.tokens_per_minute() == 0) return;
  recent_[permit] = {tokens, now + kLongestJourneySeconds + kMinute};
  next_start_ = now + std::max(ShareOfMinute(1, server.requests_per_minute()),
                               ShareOfMinute(tokens, server.tokens_per_minute()));
}

void Throttle::Finish(int64_t permit, int64_t tokens, double now) {
  --in_flight_;
  const auto found = recent_.find(permit);
  if (found == recent_.end()) return;
  Recent& request = found->second;
  if (tokens > 0) request.tokens = tokens;
  request.forgotten_at = std::min(request.forgotten_at, now + kMinute);
}

void Throttle::Recall(int64_t permit, int64_t tokens, double started, double finished) {
  recent_[permit] = {tokens, std::min(finished, started + kLongestJourneySeconds) + kMinute};
}

void Throttle::PauseUntil(double time) {
  next_start_ = std::max(next_start_, time);
  width_ = 1;
}

void Throttle::Widen() {
  if (width_ > 0) ++width_;
}

}  // namespace cineloom
