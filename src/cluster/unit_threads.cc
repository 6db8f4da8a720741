#include "cluster/unit_threads.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "base/cpu_time.h"
#include "base/error.h"
#include "cluster/hung_threads.h"
#include "cluster/last_words.h"
#include "cluster/world.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kProgressInterval = std::chrono::milliseconds(500);
constexpr double kRoundSeconds = 0.05;
// After a stop, a unit that shows no life for so long is not waited for.
constexpr double kStopPatienceSeconds = 20;

Ruling StopRuling() {
  Ruling ruling;
  ruling.set_stop(true);
  return ruling;
}

// A running unit's signs of life.
struct Pulse {
  std::atomic<bool> beat = true;
  // Its threads that wait for rank 0, which is no fault of theirs.
  std::atomic<int> waiting = 0;
  // How much longer a reply from its server may take.
  std::atomic<double> allowance_seconds = 0;
  std::atomic<bool> given_up = false;

  // For the main thread.
  double timeout_seconds = 0;
  double heard_seconds = 0;
  std::thread::id thread;
};

template <typename Value>
Value Await(std::future<Value> answer, Pulse& pulse) {
  ++pulse.waiting;
  Value value = answer.get();
  pulse.beat = true;
  --pulse.waiting;
  return value;
}

}  // namespace

struct UnitThreads::Desk {
  struct Sum {
    std::span<int64_t> values;
    std::promise<bool> done;
  };

  void Report(Envelope envelope) {
    const std::scoped_lock lock(mutex);
    news.push_back(std::move(envelope));
    has_news.notify_one();
  }

  Ruling Plead(const Petition& petition, Pulse& pulse) {
    Envelope envelope;
    *envelope.mutable_petition() = petition;
    if (petition.has_reserve()) pulse.allowance_seconds = petition.server().timeout_seconds();
    std::future<Ruling> ruling;
    {
      const std::scoped_lock lock(mutex);
      if (closed || pulse.given_up) return StopRuling();
      envelope.set_ticket(next_petition++);
      ruling = petitions[envelope.ticket()].get_future();
    }
    Report(std::move(envelope));
    return Await(std::move(ruling), pulse);
  }

  void SumWithTeam(std::span<int64_t> values, Pulse& pulse) {
    std::future<bool> done;
    {
      const std::scoped_lock lock(mutex);
      if (closed || disbanded || pulse.given_up) throw Error(ErrorKind::kStopped, "stopped");
      done = sum.emplace(values, std::promise<bool>()).done.get_future();
    }
    Envelope ready;
    ready.set_ready_to_sum(true);
    Report(std::move(ready));
    if (!Await(std::move(done), pulse)) throw Error(ErrorKind::kStopped, "stopped");
  }

  // With the mutex held.
  void EndSum(bool done) {
    if (sum) sum->done.set_value(done);
    sum.reset();
  }

  Outcome Run(const Envelope& assignment, Pulse& pulse) {
    std::atomic<Clock::time_point> reported = Clock::now();  // An errand has many threads.
    const Checkpoint checkpoint = [&](double share) {
      if (stopping || pulse.given_up) throw Error(ErrorKind::kStopped, "stopped");
      pulse.beat = true;
      if (Clock::now() - reported.load() < kProgressInterval) return;
      reported = Clock::now();
      Envelope progress;
      progress.set_ticket(assignment.ticket());
      progress.set_share_done(std::clamp(share, 0.0, 1.0));
      Report(std::move(progress));
    };
    Team team;
    if (assignment.terms().in_team())
      team = {rank, size, [&](std::span<int64_t> values) { SumWithTeam(values, pulse); }};
    Outcome outcome;
    try {
      const LastWords last_words(assignment.terms());
      checkpoint(0);
      return runner(
          assignment.unit(), checkpoint,
          [&](const Petition& petition) { return Plead(petition, pulse); }, team);
    } catch (const std::bad_alloc&) {
      outcome.set_failure("there is not enough memory; try fewer ranks or threads");
    } catch (const std::exception& error) {
      if (KindOf(error) == ErrorKind::kStopped) {
        outcome.set_stopped(true);
      } else {
        outcome.set_failure(CleanText(error.what()));
      }
    }
    return outcome;
  }

  // False if this thread was given up meanwhile.
  bool RunAndReport(const Envelope& assignment) {
    Pulse pulse;
    pulse.timeout_seconds = assignment.terms().timeout_seconds();
    pulse.thread = std::this_thread::get_id();
    {
      const std::scoped_lock lock(mutex);
      pulses[assignment.ticket()] = &pulse;
    }
    Envelope result;
    result.set_ticket(assignment.ticket());
    const CpuTime before = CpuTimeOfThread();
    Outcome& outcome = *result.mutable_outcome() = Run(assignment, pulse);
    const CpuTime after = CpuTimeOfThread();
    outcome.set_cpu_seconds(static_cast<float>(after.seconds - before.seconds));
    outcome.set_decoding_seconds(static_cast<float>(after.decoding - before.decoding));
    outcome.set_network_seconds(static_cast<float>(after.networks - before.networks));
    {
      const std::scoped_lock lock(mutex);
      if (pulses.erase(assignment.ticket()) == 0) {
        --HungThreads();
        return false;
      }
    }
    Report(std::move(result));
    return true;
  }

  void Serve() {
    Envelope assignment;
    do {
      std::unique_lock lock(mutex);
      has_work.wait(lock, [&] { return closed || !work.empty(); });
      if (closed) return;
      assignment = std::move(work.front());
      work.pop_front();
    } while (RunAndReport(assignment));
  }

  UnitRunner runner;
  int rank = 0;
  int size = 1;
  std::atomic<bool> stopping = false;

  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable has_news;
  std::deque<Envelope> work;
  std::deque<Envelope> news;
  // Both by ticket.
  std::map<int64_t, Pulse*> pulses;
  std::map<int64_t, std::promise<Ruling>> petitions;
  int64_t next_petition = 0;
  std::optional<Sum> sum;
  bool disbanded = false;
  // No more answers will come.
  bool closed = false;
};

UnitThreads::UnitThreads(World& world, const RankSetup& setup)
    : world_(world), memory_bytes_(setup.memory_bytes), desk_(std::make_shared<Desk>()) {
  desk_->runner = setup.runner;
  desk_->rank = world.rank();
  desk_->size = world.size();
  threads_.reserve(setup.threads);
  for (int i = 0; i < setup.threads; ++i) threads_.emplace_back(&Desk::Serve, desk_);
}

UnitThreads::~UnitThreads() {
  desk_->stopping = true;
  {
    const std::scoped_lock lock(desk_->mutex);
    desk_->closed = true;
    for (auto& [ticket, promise] : desk_->petitions) promise.set_value(StopRuling());
    desk_->petitions.clear();
    desk_->EndSum(false);
    running_ -= static_cast<int>(desk_->work.size());
    desk_->has_work.notify_all();
  }
  while (running_ > 0) Collect(std::chrono::milliseconds(10));
  for (std::thread& thread : threads_) thread.join();
}

void UnitThreads::Start(Envelope assignment) {
  ++running_;
  const std::scoped_lock lock(desk_->mutex);
  const bool in_team = assignment.terms().in_team();
  if (in_team) desk_->disbanded = false;
  if (in_team || IsErrand(assignment.unit())) {
    const int64_t ticket = assignment.ticket();
    errands_.try_emplace(ticket, &Desk::RunAndReport, desk_, std::move(assignment));
  } else {
    desk_->work.push_back(std::move(assignment));
    desk_->has_work.notify_one();
  }
}

void UnitThreads::Obey(Envelope order) {
  if (order.has_unit()) {
    Start(std::move(order));
    return;
  }
  const std::scoped_lock lock(desk_->mutex);
  if (order.has_stop()) {
    desk_->stopping = true;
    for (auto& [ticket, pulse] : desk_->pulses) pulse->beat = true;
  } else if (order.has_ruling()) {
    desk_->petitions.at(order.ticket()).set_value(order.ruling());
    desk_->petitions.erase(order.ticket());
  } else if (order.may_sum() && desk_->sum) {
    world_.BeginSum(desk_->sum->values);
    summing_ = true;
  } else if (order.has_may_sum()) {
    desk_->disbanded = true;
    summing_ = false;
    desk_->EndSum(false);
  }
}

void UnitThreads::FinishSum() {
  const std::scoped_lock lock(desk_->mutex);
  if (desk_->sum && !world_.FinishSum(desk_->sum->values)) return;
  summing_ = false;
  desk_->EndSum(true);
}

// No thread can be killed, so one that hangs is left behind, and another takes its place.
void UnitThreads::GiveUpOnHung(double now) {
  const std::scoped_lock lock(desk_->mutex);
  std::erase_if(desk_->pulses, [&](const auto& entry) {
    Pulse& pulse = *entry.second;
    if (pulse.beat.exchange(false) || pulse.waiting > 0) pulse.heard_seconds = now;
    const double silence = now - pulse.heard_seconds - pulse.allowance_seconds;
    const bool hung = pulse.timeout_seconds > 0 && silence > pulse.timeout_seconds;
    if (!hung && (!desk_->stopping || silence <= kStopPatienceSeconds)) return false;
    pulse.given_up = true;
    ++HungThreads();
    if (auto errand = errands_.extract(entry.first)) {
      errand.mapped().detach();
    } else {
      std::thread& thread = *std::ranges::find(threads_, pulse.thread, &std::thread::get_id);
      thread.detach();
      thread = std::thread(&Desk::Serve, desk_);
    }
    Envelope& result = desk_->news.emplace_back();
    result.set_ticket(entry.first);
    if (hung) {
      result.mutable_outcome()->set_hung(true);
    } else {
      result.mutable_outcome()->set_stopped(true);
    }
    return true;
  });
}

std::deque<Envelope> UnitThreads::Collect(std::chrono::microseconds patience) {
  if (summing_) {
    FinishSum();
    patience = std::chrono::microseconds(50);  // An all-reduce moves only while MPI is called.
  }
  if (const double now = clock_.Seconds(); running_ > 0 && now >= next_round_seconds_) {
    next_round_seconds_ = now + kRoundSeconds;
    GiveUpOnHung(now);
    LastWords::WatchMemory(memory_bytes_);
  }
  std::unique_lock lock(desk_->mutex);
  desk_->has_news.wait_for(lock, patience, [&] { return !desk_->news.empty(); });
  std::deque<Envelope> news = std::exchange(desk_->news, {});
  lock.unlock();
  for (const Envelope& one : news) {
    if (!one.has_outcome()) continue;
    --running_;
    if (auto errand = errands_.extract(one.ticket())) errand.mapped().join();
  }
  return news;
}

}  // namespace cineloom
