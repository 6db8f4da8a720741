#include "cluster/crew.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "schema/unit.pb.h"

namespace cineloom {

Crew::Crew(int size) : ranks_(size) {}

void Crew::Join(int rank, const Hello& hello) {
  Rank& joined = ranks_[rank];
  joined.host = hello.host();
  joined.node = hello.node();
  joined.device = hello.device();
  joined.threads = hello.threads();
  if (joined.reserved) {
    joined.parked = joined.threads;
  } else {
    free_.insert(free_.end(), joined.threads, rank);
  }
}

void Crew::Lose(int rank) {
  if (ranks_[rank].reserved) Release(rank);
  ranks_[rank].lost = true;
  ++lost_;
  std::erase(free_, rank);
}

bool Crew::HasGathered() const {
  return std::ranges::all_of(ranks_,
                             [](const Rank& rank) { return rank.lost || rank.threads > 0; });
}

std::map<std::string, int> Crew::RanksByDevice() const {
  std::map<std::string, int> counts;
  for (const Rank& rank : ranks_) {
    if (rank.threads > 0) ++counts[rank.device];
  }
  return counts;
}

std::string Crew::NameOf(int rank) const {
  const std::string& host = HostOf(rank);
  return fmt::format("rank {}{}{}", rank, host.empty() ? "" : " on ", host);
}

std::vector<int> Crew::OnePerNode() const {
  std::set<std::string> nodes;
  std::vector<int> firsts;
  for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
    const Rank& one = ranks_[rank];
    if (!one.lost && one.threads > 0 && nodes.insert(one.node).second) firsts.push_back(rank);
  }
  return firsts;
}

int Crew::TakeThread() {
  const int rank = free_.front();
  free_.pop_front();
  return rank;
}

int Crew::NextForErrand() {
  do {
    errand_rank_ = (errand_rank_ + 1) % static_cast<int>(ranks_.size());
  } while (ranks_[errand_rank_].lost || ranks_[errand_rank_].reserved);
  return errand_rank_;
}

void Crew::Begin(int rank, double now) {
  if (ranks_[rank].running++ == 0) Hear(rank, now);
}

void Crew::End(int rank, bool thread) {
  Rank& ended = ranks_[rank];
  --ended.running;
  if (!thread || ended.lost) return;
  if (ended.reserved) {
    ++ended.parked;
  } else {
    free_.push_front(rank);  // It is awake, and has the film in its page cache.
  }
}

std::optional<int> Crew::Reserve() {
  const int size = static_cast<int>(ranks_.size());
  std::optional<int> best;
  for (int rank = lost_ + 1 == size ? 0 : 1; rank < size; ++rank) {
    if (ranks_[rank].lost || ranks_[rank].reserved) continue;
    if (!best || ranks_[rank].running < ranks_[*best].running) best = rank;
  }
  if (!best) return std::nullopt;
  ranks_[*best].reserved = true;
  ranks_[*best].parked = static_cast<int>(std::erase(free_, *best));
  ++reserved_;
  return best;
}

void Crew::Release(int rank) {
  if (!std::exchange(ranks_[rank].reserved, false)) return;
  --reserved_;
  free_.insert(free_.end(), std::exchange(ranks_[rank].parked, 0), rank);
}

std::vector<int> Crew::SilentSince(double seconds) const {
  std::vector<int> silent;
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) {
    const Rank& one = ranks_[rank];
    if (!one.lost && one.running > 0 && one.heard_seconds < seconds) silent.push_back(rank);
  }
  return silent;
}

bool Crew::BearsAnotherHang(int rank) {
  return ++ranks_[rank].hangs < 8 + (2 * ranks_[rank].threads);
}

}  // namespace cineloom
