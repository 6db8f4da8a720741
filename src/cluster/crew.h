#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cineloom {

class Hello;

// What rank 0 knows of every rank: which live, and which have room for work.
class Crew {
 public:
  explicit Crew(int size);

  void Join(int rank, const Hello& hello);
  void Lose(int rank);

  bool IsLost(int rank) const { return ranks_[rank].lost; }
  bool IsIdle(int rank) const { return ranks_[rank].running == 0; }
  bool HasGathered() const;
  int lost() const { return lost_; }
  const std::string& HostOf(int rank) const { return ranks_[rank].host; }
  // Such as "rank 3 on node7".
  std::string NameOf(int rank) const;

  // The first living rank of each node.
  std::vector<int> OnePerNode() const;

  std::map<std::string, int> RanksByDevice() const;

  bool HasFreeThread() const { return !free_.empty(); }
  // Both give a rank. There must be a free thread, or TakesErrands.
  int TakeThread();
  int NextForErrand();
  bool TakesErrands() const { return lost_ + reserved_ < std::ssize(ranks_); }

  // For every unit. `thread` says whether TakeThread gave its rank.
  void Begin(int rank, double now);
  void End(int rank, bool thread);

  // Gives a rank no more work until Release, so that a unit can run there alone. It is rank 0 only
  // if no other lives, since the job ends with that.
  std::optional<int> Reserve();
  void Release(int rank);

  void Hear(int rank, double now) { ranks_[rank].heard_seconds = now; }
  // The ranks that have work, and have said nothing since that time.
  std::vector<int> SilentSince(double seconds) const;

  // False once so many of its threads hang that the fault is likely the process's.
  bool BearsAnotherHang(int rank);

 private:
  struct Rank {
    std::string host;
    std::string node;
    std::string device;
    // 0 until it has joined.
    int threads = 0;
    int running = 0;
    int hangs = 0;
    // Its free threads while it is reserved.
    int parked = 0;
    double heard_seconds = 0;
    bool reserved = false;
    bool lost = false;
  };

  std::vector<Rank> ranks_;
  // The rank of each free thread.
  std::deque<int> free_;
  int errand_rank_ = 0;
  int lost_ = 0;
  int reserved_ = 0;
};

}  // namespace cineloom
