#include "cluster/work_queue.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "cluster/world.h"
#include "llm/treasury.h"

namespace cineloom {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

// MPI's blocking calls spin, so ranks poll and sleep. Messages come in bursts: the sleep is short
// after one, and grows while none comes.
class Backoff {
 public:
  explicit Backoff(microseconds longest) : longest_(longest) {}

  microseconds Next() { return std::exchange(pause_, std::min(pause_ * 3 / 2, longest_)); }
  void Reset() { pause_ = kShortest; }

 private:
  static constexpr microseconds kShortest{200};

  microseconds longest_;
  microseconds pause_ = kShortest;
};

Envelope Open(const std::string& bytes) {
  Envelope envelope;
  if (!envelope.ParseFromString(bytes)) {
    throw Error(ErrorKind::kSystem,
                "a rank sent an unreadable message; do all run the same build?");
  }
  return envelope;
}

Envelope StopEnvelope() {
  Envelope envelope;
  envelope.set_stop(true);
  return envelope;
}

}  // namespace

Coordinator::Coordinator(World& world, const RankSetup& setup)
    : world_(world),
      signalled_(setup.signalled),
      threads_(setup.threads, setup.runner),
      free_(setup.threads, 0) {}

Coordinator::~Coordinator() {
  Envelope dismissal;
  dismissal.set_dismiss(true);
  TellOthers(dismissal);
}

void Coordinator::TellOthers(const Envelope& envelope) {
  for (int rank = 1; rank < world_.size(); ++rank) world_.Send(rank, envelope.SerializeAsString());
}

void Coordinator::Stop() {
  if (std::exchange(stopping_, true)) return;
  threads_.Stop();
  if (treasury_ != nullptr) treasury_->Close();
  TellOthers(StopEnvelope());
}

void Coordinator::Handle(int from, const Envelope& envelope, Scheduler& scheduler) {
  if (envelope.has_stop()) Stop();
  if (envelope.has_request_units()) free_.insert(free_.end(), envelope.request_units(), from);
  if (envelope.has_petition()) {
    treasury_->Submit(envelope.ticket() * world_.size() + from, envelope.petition());
    ++open_petitions_;
  }
  if (envelope.has_share_done()) {
    Running& running = running_.at(envelope.ticket());
    scheduler.Advance(running.unit, envelope.share_done() - running.share_done);
    running.share_done = envelope.share_done();
  }
  if (envelope.has_outcome()) {
    const Running running = std::move(running_.at(envelope.ticket()));
    running_.erase(envelope.ticket());
    // First in line: this rank is awake, and has the film in its page cache.
    if (!IsErrand(running.unit)) free_.push_front(from);
    if (envelope.outcome().has_stopped()) return;
    scheduler.Advance(running.unit, 1 - running.share_done);
    scheduler.Finish(running.unit, envelope.outcome());
  }
}

void Coordinator::Assign(Unit unit, int rank) {
  Envelope assignment;
  assignment.set_ticket(next_ticket_);
  *assignment.mutable_unit() = unit;
  running_[next_ticket_++].unit = std::move(unit);
  if (rank == 0) {
    threads_.Start(std::move(assignment));
  } else {
    world_.Send(rank, assignment.SerializeAsString());
  }
}

void Coordinator::HandOut(Scheduler& scheduler) {
  if (stopping_) return;
  while (!free_.empty()) {
    std::optional<Unit> unit = scheduler.Take();
    if (!unit) break;
    Assign(*std::move(unit), free_.front());
    free_.pop_front();
  }
  while (std::optional<Unit> errand = scheduler.TakeErrand()) {
    errand_rank_ = (errand_rank_ + 1) % world_.size();
    Assign(*std::move(errand), errand_rank_);
  }
}

void Coordinator::PassOnRulings() {
  if (open_petitions_ == 0) return;
  for (auto& [caller, ruling] : treasury_->Decide()) {
    --open_petitions_;
    Envelope envelope;
    envelope.set_ticket(caller / world_.size());
    *envelope.mutable_ruling() = std::move(ruling);
    if (const auto rank = static_cast<int>(caller % world_.size()); rank == 0) {
      threads_.Deliver(envelope);
    } else {
      world_.Send(rank, envelope.SerializeAsString());
    }
  }
  if (treasury_->halt()) Stop();
}

bool Coordinator::Run(Scheduler& scheduler, Treasury* treasury) {
  treasury_ = treasury;
  Backoff backoff(milliseconds(world_.size() > 1 || treasury != nullptr ? 4 : 50));
  while (true) {
    if (signalled_()) Stop();
    while (const std::optional<World::Received> message = world_.Receive()) {
      Handle(message->from, Open(message->bytes), scheduler);
      HandOut(scheduler);
      backoff.Reset();
    }
    PassOnRulings();
    HandOut(scheduler);
    if (running_.empty()) break;
    scheduler.Tick();
    for (const Envelope& news : threads_.Collect(backoff.Next())) Handle(0, news, scheduler);
  }
  treasury_ = nullptr;
  return !stopping_;
}

void ServeCoordinator(World& world, const RankSetup& setup) {
  UnitThreads threads(setup.threads, setup.runner);
  Envelope request;
  request.set_request_units(setup.threads);
  world.Send(0, request.SerializeAsString());

  Backoff backoff(milliseconds(10));
  bool stop_sent = false;
  while (true) {
    if (setup.signalled() && !std::exchange(stop_sent, true)) {
      world.Send(0, StopEnvelope().SerializeAsString());
    }
    while (const std::optional<World::Received> message = world.Receive()) {
      Envelope envelope = Open(message->bytes);
      if (envelope.has_dismiss()) return;
      if (envelope.has_stop()) threads.Stop();
      if (envelope.has_ruling()) threads.Deliver(envelope);
      if (envelope.has_unit()) threads.Start(std::move(envelope));
    }
    for (const Envelope& news : threads.Collect(backoff.Next())) {
      world.Send(0, news.SerializeAsString());
      if (news.has_outcome() || news.has_petition()) backoff.Reset();
    }
  }
}

}  // namespace cineloom
