#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "cluster/world.h"

namespace cineloom {

// What ranks that are threads of this process share.
struct Post {
  // From now on nobody hears the rank.
  void Cut(int rank) {
    const std::scoped_lock lock(mutex);
    if (cut.insert(rank).second) dead.push_back(rank);
  }

  size_t Deaths() {
    const std::scoped_lock lock(mutex);
    return dead.size();
  }

  struct Sum {
    std::vector<int64_t> values;
    int members = 0;
  };

  std::mutex mutex;
  std::map<int, std::deque<World::Received>> boxes;
  std::set<int> cut;
  std::vector<int> dead;
  std::map<int, Sum> sums;
};

class ThreadWorld : public World {
 public:
  ThreadWorld(Post& post, int rank, int size) : post_(post), rank_(rank), size_(size) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void Send(int to, const std::string& bytes) override {
    const std::scoped_lock lock(post_.mutex);
    if (!post_.cut.contains(rank_)) post_.boxes[to].push_back({rank_, bytes});
  }

  std::optional<Received> Receive() override {
    const std::scoped_lock lock(post_.mutex);
    auto& box = post_.boxes[rank_];
    if (box.empty()) return std::nullopt;
    Received message = std::move(box.front());
    box.pop_front();
    return message;
  }

  // A rank that is cut off takes rank 0 for dead, so that its thread ends.
  std::optional<int> TakeLost() override {
    const std::scoped_lock lock(post_.mutex);
    if (rank_ != 0 && post_.cut.contains(rank_)) return 0;
    return told_ < post_.dead.size() ? std::optional(post_.dead[told_++]) : std::nullopt;
  }

  void BeginSum(std::span<const int64_t> values) override {
    const std::scoped_lock lock(post_.mutex);
    Post::Sum& sum = post_.sums[++round_];
    sum.values.resize(values.size());
    std::ranges::transform(values, sum.values, sum.values.begin(), std::plus());
    ++sum.members;
  }

  bool FinishSum(std::span<int64_t> values) override {
    const std::scoped_lock lock(post_.mutex);
    const Post::Sum& sum = post_.sums[round_];
    if (sum.members == size_) std::ranges::copy(sum.values, values.begin());
    return sum.members == size_;
  }

 private:
  Post& post_;
  int rank_;
  int size_;
  size_t told_ = 0;
  int round_ = 0;
};

}  // namespace cineloom
