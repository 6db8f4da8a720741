#include "cluster/work_queue.h"

#include <gmock/gmock.h>

#include <latch>
#include <stdexcept>

#include "base/files.h"
#include "cluster/hung_threads.h"
#include "cluster/thread_world.h"
#include "cluster/worker_rank.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

struct Items : Scheduler {
  explicit Items(int total) : count(total) {}

  std::optional<Unit> Take() override {
    if (taken == count) return std::nullopt;
    Unit unit;
    unit.set_item(taken++);
    if (teamwork) unit.mutable_corpus_index();
    return unit;
  }
  void Advance(const Unit& /*unit*/, double gained) override { progress += gained; }
  void Finish(const Unit& unit, const Outcome& outcome) override {
    failures.emplace(unit.item(), outcome.failure());
  }
  void Tick() override {}
  std::string IdOf(const Unit& unit) const override { return std::to_string(unit.item()); }

  int count;
  bool teamwork = false;
  int taken = 0;
  double progress = 0;
  // Of every finished unit.
  std::multimap<int, std::string> failures;
};

// Ranks of two threads each. Only the last hears `signalled`.
struct Cluster {
  using Runner = std::function<void(int rank, const Unit&, const Checkpoint&, const Team&)>;

  explicit Cluster(int count) : ranks(count) {}

  bool Run(Items& items, const Runner& runner) {
    const auto setup_of = [&](int rank) {
      const auto run = [=](const Unit& unit, const Checkpoint& checkpoint, const Purse&,
                           const Team& team) {
        runner(rank, unit, checkpoint, team);
        return Outcome();
      };
      return RankSetup{2, run, [this, rank] { return rank == ranks - 1 && signalled; }};
    };
    std::vector<std::jthread> others;
    for (int rank = 1; rank < ranks; ++rank) {
      others.emplace_back([&, rank] {
        ThreadWorld world(post, rank, ranks);
        ServeCoordinator(world, setup_of(rank));
      });
    }
    ThreadWorld world(post, 0, ranks);
    Coordinator coordinator(world, setup_of(0));
    coordinator.RunOnOtherNodes([] { return Unit(); }, 60);  // Waits for all to join.
    return coordinator.Run(items, nullptr, rules);
  }

  int ranks;
  Post post;
  RunRules rules;
  std::atomic<bool> signalled = false;
};

// The failures of `count` items, of which one may have one.
std::multimap<int, std::string> AllWellBut(int count, int item = -1,
                                           const std::string& cause = "") {
  std::multimap<int, std::string> failures;
  for (int index = 0; index < count; ++index) failures.emplace(index, index == item ? cause : "");
  return failures;
}

TEST(WorkQueueTest, EveryUnitFinishesOnceAndFailsAlone) {
  for (const int ranks : {1, 2, 7}) {
    Items items(100);
    EXPECT_TRUE(Cluster(ranks).Run(items, [](int, const Unit& unit, auto&&...) {
      if (unit.item() == 13) throw std::runtime_error("unlucky");
    }));
    EXPECT_EQ(items.failures, AllWellBut(100, 13, "unlucky"));
    EXPECT_DOUBLE_EQ(items.progress, 100);
  }
}

TEST(WorkQueueTest, EveryThreadOfEveryRankWorks) {
  Items items(6);
  std::latch all_running(6);
  EXPECT_TRUE(Cluster(3).Run(items, [&](auto&&...) { all_running.arrive_and_wait(); }));
  EXPECT_EQ(items.failures.size(), 6);
}

TEST(WorkQueueTest, ASignalToOneRankStopsRunningUnitsOnAll) {
  Items items(100);
  Cluster cluster(3);
  EXPECT_FALSE(
      cluster.Run(items, [&](int, const Unit& unit, const Checkpoint& checkpoint, const Team&) {
        if (unit.item() == 5) cluster.signalled = true;
        while (true) {
          checkpoint(0.5);
          std::this_thread::yield();
        }
      }));
  EXPECT_EQ(items.taken, 6);
  EXPECT_TRUE(items.failures.empty());
}

TEST(WorkQueueTest, TheUnitsOfDeadRanksGoToOthers) {
  Items items(200);
  Cluster cluster(4);
  EXPECT_TRUE(cluster.Run(items, [&](int rank, auto&&...) {
    if (rank % 2 == 1) cluster.post.Cut(rank);
  }));
  EXPECT_EQ(cluster.post.cut, std::set({1, 3}));
  EXPECT_EQ(items.failures, AllWellBut(200));
  EXPECT_DOUBLE_EQ(items.progress, 200);
}

TEST(WorkQueueTest, AUnitThatKillsRankAfterRankIsSetAside) {
  const ScratchFolder notes;
  Items items(16);
  Cluster cluster(8);
  cluster.rules.notes = notes.path();
  EXPECT_TRUE(cluster.Run(items, [&](int rank, const Unit& unit, auto&&...) {
    if (unit.item() == 15) cluster.post.Cut(rank);
    // Rank 0 stays busy until the unit has met its third rank.
    while (rank == 0 && cluster.post.Deaths() < 3) std::this_thread::yield();
  }));
  EXPECT_EQ(cluster.post.cut.size(), 3);
  EXPECT_THAT(items.failures.extract(15).mapped(), testing::HasSubstr("set aside"));
  EXPECT_EQ(items.failures, AllWellBut(15));
}

TEST(WorkQueueTest, AUnitThatHangsRunsAgainAloneAndIsThenSetAsideUntilRetried) {
  const ScratchFolder notes;
  std::atomic<int> hangs = 0;
  std::atomic<int> running = 0;
  std::latch released(1);
  const auto run = [&](int hanging, bool retry) {
    Items items(20);
    Cluster cluster(1);
    cluster.rules = {notes.path(), retry, 0.3, nullptr, {}};
    EXPECT_TRUE(cluster.Run(
        items, [&, hanging](int, const Unit& unit, const Checkpoint& checkpoint, const Team&) {
          if (unit.item() == hanging) {
            EXPECT_TRUE(++hangs == 1 || running == 0);
            released.wait();
          } else if (unit.item() == 4) {  // Slow, but alive.
            ++running;
            for (int step = 0; step < 60; ++step) {
              checkpoint(0);
              std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
            --running;
          }
        }));
    return items.failures;
  };
  const auto first = run(3, false);
  EXPECT_THAT(first.find(3)->second, testing::HasSubstr("hung"));
  EXPECT_EQ(first, AllWellBut(20, 3, first.find(3)->second));
  EXPECT_EQ(run(3, false), first);
  EXPECT_EQ(hangs, 2);
  EXPECT_EQ(run(-1, true), AllWellBut(20));
  EXPECT_TRUE(ListFolder(notes.path()).empty());
  released.count_down();
  while (HungThreads() > 0) std::this_thread::yield();
}

// Each member adds its part of 1 to 100, twice over.
int64_t SumInShares(const Team& team, const std::function<void()>& between = [] {}) {
  std::vector<int64_t> sums(2);
  for (int64_t& sum : sums) {
    for (int number = 1 + team.rank; number <= 100; number += team.size) sum += number;
    team.sum({&sum, 1});
    between();
  }
  return sums[0] + sums[1];
}

TEST(WorkQueueTest, ATeamSumsOverAllRanks) {
  Items items(1);
  items.teamwork = true;
  std::atomic<int> members = 0;
  EXPECT_TRUE(Cluster(5).Run(items, [&](int, const Unit&, const Checkpoint&, const Team& team) {
    EXPECT_EQ(SumInShares(team), 10100);
    ++members;
  }));
  EXPECT_EQ(members, 5);
  EXPECT_EQ(items.failures, AllWellBut(1));
}

TEST(WorkQueueTest, AMemberThatFailsLeavesNoneWaiting) {
  Items items(1);
  items.teamwork = true;
  EXPECT_TRUE(
      Cluster(3).Run(items, [&](int rank, const Unit&, const Checkpoint&, const Team& team) {
        SumInShares(team, [&] {
          if (rank == 2) throw std::runtime_error("unlucky");
        });
      }));
  EXPECT_EQ(items.failures, AllWellBut(1, 0, "unlucky"));
}

TEST(WorkQueueTest, OneRankDoesTheWorkOfATeamThatHasLostAMember) {
  Items items(1);
  items.teamwork = true;
  Cluster cluster(3);
  std::atomic<int> finished_alone = 0;
  EXPECT_TRUE(cluster.Run(items, [&](int rank, const Unit&, const Checkpoint&, const Team& team) {
    const int64_t sum = SumInShares(team, [&] {
      if (rank == 1) cluster.post.Cut(rank);
    });
    finished_alone += static_cast<int>(team.size == 1 && sum == 10100);
  }));
  EXPECT_EQ(finished_alone, 1);
  EXPECT_EQ(items.failures, AllWellBut(1));
}

}  // namespace
}  // namespace cineloom
