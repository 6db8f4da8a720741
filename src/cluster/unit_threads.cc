#include "cluster/unit_threads.h"

#include <algorithm>
#include <new>
#include <utility>

#include "base/error.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kProgressInterval = std::chrono::milliseconds(500);

}  // namespace

UnitThreads::UnitThreads(int count, UnitRunner runner) : runner_(std::move(runner)) {
  for (int i = 0; i < count; ++i) {
    threads_.emplace_back([this](const std::stop_token& quit) { Serve(quit); });
  }
}

UnitThreads::~UnitThreads() { Stop(); }

void UnitThreads::Start(Envelope assignment) {
  const std::scoped_lock lock(mutex_);
  work_.push_back(std::move(assignment));
  has_work_.notify_one();
}

std::deque<Envelope> UnitThreads::Collect(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  has_news_.wait_for(lock, patience, [&] { return !news_.empty(); });
  return std::exchange(news_, {});
}

void UnitThreads::Report(Envelope news) {
  const std::scoped_lock lock(mutex_);
  news_.push_back(std::move(news));
  has_news_.notify_one();
}

void UnitThreads::Serve(const std::stop_token& quit) {
  while (true) {
    Envelope envelope;
    {
      std::unique_lock lock(mutex_);
      if (!has_work_.wait(lock, quit, [&] { return !work_.empty(); })) return;
      envelope = std::move(work_.front());
      work_.pop_front();
    }
    Outcome outcome = Run(envelope);
    *envelope.mutable_outcome() = std::move(outcome);
    Report(std::move(envelope));
  }
}

Outcome UnitThreads::Run(const Envelope& assignment) {
  Clock::time_point reported = Clock::now();
  const Checkpoint checkpoint = [&](double share) {
    if (stopping_) throw Error(ErrorKind::kStopped, "stopped");
    if (Clock::now() - reported < kProgressInterval) return;
    reported = Clock::now();
    Envelope progress;
    progress.set_ticket(assignment.ticket());
    progress.set_share_done(std::clamp(share, 0.0, 1.0));
    Report(std::move(progress));
  };
  Outcome outcome;
  try {
    checkpoint(0);
    return runner_(assignment.unit(), checkpoint);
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

}  // namespace cineloom
