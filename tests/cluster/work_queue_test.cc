#include "cluster/work_queue.h"

#include <gtest/gtest.h>

#include <latch>
#include <stdexcept>

#include "cluster/world.h"

namespace cineloom {
namespace {

struct Post {
  std::mutex mutex;
  std::map<int, std::deque<World::Received>> boxes;
};

// A rank that is a thread of this process.
class ThreadWorld : public World {
 public:
  ThreadWorld(Post& post, int rank, int size) : post_(post), rank_(rank), size_(size) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void Send(int to, const std::string& bytes) override {
    const std::scoped_lock lock(post_.mutex);
    post_.boxes[to].push_back({rank_, bytes});
  }

  std::optional<Received> Receive() override {
    const std::scoped_lock lock(post_.mutex);
    auto& box = post_.boxes[rank_];
    if (box.empty()) return std::nullopt;
    Received message = std::move(box.front());
    box.pop_front();
    return message;
  }

 private:
  Post& post_;
  int rank_;
  int size_;
};

struct Items : Scheduler {
  explicit Items(int total) : count(total) {}

  std::optional<Unit> Take() override {
    if (taken == count) return std::nullopt;
    Unit unit;
    unit.set_item(taken++);
    return unit;
  }
  void Advance(const Unit& /*unit*/, double gained) override { progress += gained; }
  void Finish(const Unit& unit, const Outcome& outcome) override {
    failures.emplace(unit.item(), outcome.failure());
  }
  void Tick() override {}

  int count;
  int taken = 0;
  double progress = 0;
  // Of every finished unit.
  std::multimap<int, std::string> failures;
};

// Two threads a rank. Only the last rank hears `signalled`.
bool RunOn(int ranks, Items& items, const UnitRunner& runner,
           const std::atomic<bool>& signalled = false) {
  Post post;
  const auto setup_of = [&](int rank) {
    return RankSetup{2, runner, [&, rank] { return rank == ranks - 1 && signalled; }};
  };
  std::vector<std::jthread> others;
  for (int rank = 1; rank < ranks; ++rank) {
    others.emplace_back([&, rank] {
      ThreadWorld world(post, rank, ranks);
      ServeCoordinator(world, setup_of(rank));
    });
  }
  ThreadWorld world(post, 0, ranks);
  return Coordinator(world, setup_of(0)).Run(items);
}

TEST(WorkQueueTest, EveryUnitFinishesOnceAndFailsAlone) {
  for (const int ranks : {1, 2, 7}) {
    Items items(100);
    EXPECT_TRUE(RunOn(ranks, items, [](const Unit& unit, const Checkpoint&, const Purse&) {
      if (unit.item() == 13) throw std::runtime_error("unlucky");
      return Outcome();
    }));
    std::multimap<int, std::string> expected;
    for (int item = 0; item < 100; ++item) expected.emplace(item, item == 13 ? "unlucky" : "");
    EXPECT_EQ(items.failures, expected);
    EXPECT_DOUBLE_EQ(items.progress, 100);
  }
}

TEST(WorkQueueTest, EveryThreadOfEveryRankWorks) {
  Items items(6);
  std::latch all_running(6);
  EXPECT_TRUE(RunOn(3, items, [&](const Unit&, const Checkpoint&, const Purse&) {
    all_running.arrive_and_wait();
    return Outcome();
  }));
  EXPECT_EQ(items.failures.size(), 6);
}

TEST(WorkQueueTest, ASignalToOneRankStopsRunningUnitsOnAll) {
  Items items(100);
  std::atomic<bool> signalled = false;
  const auto endless = [&](const Unit& unit, const Checkpoint& checkpoint,
                           const Purse&) -> Outcome {
    if (unit.item() == 5) signalled = true;
    while (true) {
      checkpoint(0.5);
      std::this_thread::yield();
    }
  };
  EXPECT_FALSE(RunOn(3, items, endless, signalled));
  EXPECT_EQ(items.taken, 6);
  EXPECT_TRUE(items.failures.empty());
}

}  // namespace
}  // namespace cineloom
