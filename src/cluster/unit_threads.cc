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

Ruling StopRuling() {
  Ruling ruling;
  ruling.set_stop(true);
  return ruling;
}

}  // namespace

UnitThreads::UnitThreads(int count, UnitRunner runner) : runner_(std::move(runner)) {
  for (int i = 0; i < count; ++i) {
    threads_.emplace_back([this](const std::stop_token& quit) { Serve(quit); });
  }
}

UnitThreads::~UnitThreads() {
  Stop();
  const std::scoped_lock lock(mutex_);
  abandoned_ = true;
  for (auto& [ticket, promise] : petitions_) promise.set_value(StopRuling());
}

void UnitThreads::Start(Envelope assignment) {
  if (IsErrand(assignment.unit())) {
    const int64_t ticket = assignment.ticket();
    errands_.try_emplace(ticket, &UnitThreads::RunAndReport, this, std::move(assignment));
    return;
  }
  const std::scoped_lock lock(mutex_);
  work_.push_back(std::move(assignment));
  has_work_.notify_one();
}

std::deque<Envelope> UnitThreads::Collect(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  has_news_.wait_for(lock, patience, [&] { return !news_.empty(); });
  std::deque<Envelope> news = std::exchange(news_, {});
  lock.unlock();
  for (const Envelope& one : news) {
    if (one.has_outcome()) errands_.erase(one.ticket());
  }
  return news;
}

void UnitThreads::Deliver(const Envelope& ruling) {
  const std::scoped_lock lock(mutex_);
  petitions_.at(ruling.ticket()).set_value(ruling.ruling());
  petitions_.erase(ruling.ticket());
}

Ruling UnitThreads::Plead(const Petition& petition) {
  Envelope envelope;
  *envelope.mutable_petition() = petition;
  std::future<Ruling> ruling;
  {
    const std::scoped_lock lock(mutex_);
    if (abandoned_) return StopRuling();
    envelope.set_ticket(next_petition_++);
    ruling = petitions_[envelope.ticket()].get_future();
  }
  Report(std::move(envelope));
  return ruling.get();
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
    RunAndReport(std::move(envelope));
  }
}

void UnitThreads::RunAndReport(Envelope assignment) {
  Outcome outcome = Run(assignment);
  *assignment.mutable_outcome() = std::move(outcome);
  Report(std::move(assignment));
}

Outcome UnitThreads::Run(const Envelope& assignment) {
  std::atomic<Clock::time_point> reported = Clock::now();  // An errand has many threads.
  const Checkpoint checkpoint = [&](double share) {
    if (stopping_) throw Error(ErrorKind::kStopped, "stopped");
    if (Clock::now() - reported.load() < kProgressInterval) return;
    reported = Clock::now();
    Envelope progress;
    progress.set_ticket(assignment.ticket());
    progress.set_share_done(std::clamp(share, 0.0, 1.0));
    Report(std::move(progress));
  };
  Outcome outcome;
  try {
    checkpoint(0);
    return runner_(assignment.unit(), checkpoint, std::bind_front(&UnitThreads::Plead, this));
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
