#include "cluster/work_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/time.h"
#include "base/version.h"
#include "cluster/messages.h"
#include "cluster/petition_desk.h"
#include "cluster/retrials.h"
#include "cluster/teamwork.h"
#include "cluster/trace.h"
#include "cluster/unit_kinds.h"
#include "cluster/world.h"
#include "llm/treasury.h"
#include "text/strings.h"

namespace cineloom {
namespace {

constexpr double kTickSeconds = 0.05;
// A rank with work speaks every second. These bound the silence for which it is given up.
constexpr double kLeastSilenceSeconds = 10;
constexpr double kSilenceWhenStoppingSeconds = 30;

std::string_view ResultOf(const Outcome& outcome) {
  if (outcome.has_hung()) return "hung";
  if (outcome.has_stopped()) return "stopped";
  return outcome.has_failure() ? "failed" : "done";
}

// Keeps the outcomes of units whose item is the rank that they ran on.
class OutcomesByRank : public Scheduler {
 public:
  std::optional<Unit> Take() override { return std::nullopt; }
  void Advance(const Unit& /*unit*/, double /*gained*/) override {}
  void Finish(const Unit& unit, const Outcome& outcome) override { ended[unit.item()] = outcome; }
  void Tick() override {}

  std::map<int, Outcome> ended;
};

}  // namespace

// The run of one scheduler's units.
class Coordinator::Shift {
 public:
  // How a unit came to its rank.
  enum class Seat {
    kThread,  // It took a free thread.
    kSpare,   // An errand, or a unit that runs alone.
    kPinned,  // No other rank could run it.
    kTeam,
  };

  Shift(Coordinator& owner, Scheduler& scheduler, Treasury* treasury, const RunRules& rules)
      : owner_(owner),
        crew_(owner.crew_),
        scheduler_(scheduler),
        treasury_(treasury),
        rules_(rules),
        petitions_(treasury),
        retrials_(FaultNotes(rules.notes, rules.retry_failed), owner.crew_),
        backoff_(
            std::chrono::milliseconds(owner.world_.size() > 1 || treasury != nullptr ? 4 : 50)),
        now_(owner.clock_.Seconds()) {}

  // Until no unit runs, and `awaits` is false.
  void Work(const std::function<bool()>& awaits = {}) {
    while (true) {
      now_ = owner_.clock_.Seconds();
      if (owner_.signalled_()) Stop();
      ReadMessages();
      PassOnRulings();
      while (HandOut()) continue;
      if (running_.empty() && (owner_.stopping_ || !awaits || !awaits())) return;
      Tick();
      for (const Envelope& news : owner_.threads_.Collect(backoff_.Next())) Handle(0, news);
    }
  }

  void Assign(Task task, int rank, Seat seat) {
    Envelope assignment;
    assignment.set_ticket(owner_.next_ticket_++);
    *assignment.mutable_unit() = task.unit;
    Terms& terms = *assignment.mutable_terms();
    terms.set_note(task.note.native());
    terms.set_alone(task.alone);
    terms.set_timeout_seconds(rules_.timeout_seconds);
    terms.set_in_team(seat == Seat::kTeam);
    if (task.alone)
      scheduler_.Say(fmt::format("{}: trying {} again, alone", task.id, StageOf(task.unit)));
    Running& running = running_[assignment.ticket()] = {std::move(task), rank, seat, {}};
    if (rules_.trace != nullptr) running.span = rules_.trace->Begin(rank, crew_.NameOf(rank));
    crew_.Begin(rank, now_);
    owner_.Tell(rank, std::move(assignment));
  }

 private:
  struct Running {
    Task task;
    int rank = 0;
    Seat seat = Seat::kThread;
    Trace::Span span;
  };

  void Stop() {
    if (treasury_ != nullptr) treasury_->Close();
    if (!std::exchange(owner_.stopping_, true)) owner_.TellAll(StopEnvelope());
  }

  void ReadMessages() {
    // Bounded, or a steady stream would leave rank 0's own threads and duties waiting.
    for (int count = 0; count < 2 * owner_.world_.size(); ++count) {
      const std::optional<World::Received> message = owner_.world_.Receive();
      if (!message) break;
      if (crew_.IsLost(message->from)) continue;
      crew_.Hear(message->from, now_);
      Handle(message->from, OpenEnvelope(message->bytes));
      HandOut();
      backoff_.Reset();
    }
    while (const std::optional<int> rank = owner_.world_.TakeLost()) Lose(*rank, "has died");
  }

  void PassOnRulings() {
    for (auto& [rank, ruling] : petitions_.TakeRulings()) owner_.Tell(rank, std::move(ruling));
    if (treasury_ != nullptr && treasury_->halt()) Stop();
  }

  void Tick() {
    if (now_ < next_tick_seconds_) return;
    next_tick_seconds_ = now_ + kTickSeconds;
    scheduler_.Tick();
    if (rules_.tick) rules_.tick(static_cast<int>(running_.size()));
    if (rules_.trace != nullptr) rules_.trace->Flush();
    if (rules_.timeout_seconds <= 0) return;
    double silence = std::max(rules_.timeout_seconds, kLeastSilenceSeconds);
    if (owner_.stopping_) silence = std::min(silence, kSilenceWhenStoppingSeconds);
    for (const int rank : crew_.SilentSince(now_ - silence)) {
      owner_.has_frozen_ranks_ = true;
      owner_.Tell(rank, StopEnvelope());
      Lose(rank, "has been silent for " + FormatDuration(silence));
    }
  }

  // Gives whether it did anything, which may have made more units ready.
  bool HandOut() {
    if (owner_.stopping_) return false;
    bool acted = false;
    while (auto trial = retrials_.TakeTrial())
      Assign(std::move(trial->second), trial->first, Seat::kSpare);
    for (; crew_.HasFreeThread(); acted = true) {
      std::optional<Task> task = retrials_.TakeReturned();
      if (!task) task = TaskOf(scheduler_.Take());
      if (!task) break;
      Place(*std::move(task));
    }
    for (; crew_.TakesErrands(); acted = true) {
      std::optional<Task> errand = TaskOf(scheduler_.TakeErrand());
      if (!errand) break;
      Place(*std::move(errand));
    }
    return acted;
  }

  std::optional<Task> TaskOf(std::optional<Unit> unit) const {
    if (!unit) return std::nullopt;
    Task task;
    task.id = scheduler_.IdOf(*unit);
    task.note =
        retrials_.notes().PathOf(fmt::format("{}/{}", task.id, scheduler_.StampOf(*unit)), *unit);
    task.unit = *std::move(unit);
    return task;
  }

  void Place(Task candidate) {
    if (std::string verdict = retrials_.Verdict(candidate); !verdict.empty()) {
      Outcome outcome;
      outcome.set_failure(std::move(verdict));
      scheduler_.Finish(candidate.unit, outcome);
      return;
    }
    std::optional<Task> task = retrials_.Screen(std::move(candidate));
    if (!task) return;
    const int size = owner_.world_.size();
    if (IsTeamwork(task->unit) && size > 1 && !team_ && crew_.lost() == 0 &&
        !owner_.team_broke_up_) {
      team_.emplace(size);
      for (int rank = 0; rank < size; ++rank) Assign(*task, rank, Seat::kTeam);
    } else if (IsErrand(task->unit)) {
      Assign(*std::move(task), crew_.NextForErrand(), Seat::kSpare);
    } else {
      Assign(*std::move(task), crew_.TakeThread(), Seat::kThread);
    }
  }

  void Handle(int from, const Envelope& envelope) {
    if (envelope.has_stop()) Stop();
    if (envelope.has_hello()) Welcome(from, envelope.hello());
    if (envelope.has_petition()) petitions_.Submit(from, envelope);
    if (envelope.has_ready_to_sum() && team_) Announce(team_->MemberIsReady());
    if (!envelope.has_share_done() && !envelope.has_outcome()) return;
    const auto found = running_.find(envelope.ticket());
    if (found == running_.end()) return;  // A unit that was given up has woken.
    if (envelope.has_outcome()) {
      End(std::move(running_.extract(found).mapped()), &envelope.outcome());
    } else if (found->second.seat != Seat::kTeam) {
      Advance(found->second.task, envelope.share_done());
    } else if (from == 0) {
      scheduler_.Advance(found->second.task.unit,
                         envelope.share_done() - std::exchange(team_share_, envelope.share_done()));
    }
  }

  void Welcome(int rank, const Hello& hello) {
    crew_.Join(rank, hello);
    if (!hello.device_fault().empty()) {
      throw Error(ErrorKind::kUsage, fmt::format("{} cannot use --device cuda: {}",
                                                 crew_.NameOf(rank), hello.device_fault()));
    }
    if (hello.version() == Version()) return;
    throw Error(ErrorKind::kUsage, fmt::format("{} runs Cineloom {}, and rank 0 runs {}",
                                               crew_.NameOf(rank), hello.version(), Version()));
  }

  void Advance(Task& task, double share) {
    scheduler_.Advance(task.unit, share - std::exchange(task.share_done, share));
  }

  void Announce(std::optional<bool> may_sum) {
    if (!may_sum) return;
    Envelope envelope;
    envelope.set_may_sum(*may_sum);
    owner_.TellAll(envelope);
  }

  // Without an outcome, its rank has died.
  void End(Running running, const Outcome* outcome) {
    Task& task = running.task;
    crew_.End(running.rank, running.seat == Seat::kThread);
    if (rules_.trace != nullptr) {
      const Outcome& told = outcome == nullptr ? Outcome::default_instance() : *outcome;
      rules_.trace->End(running.span, StageOf(task.unit), task.id, PartOf(task.unit),
                        outcome == nullptr ? "lost" : ResultOf(told),
                        {told.cpu_seconds(), told.decoding_seconds(), told.network_seconds()});
    }
    if (running.seat == Seat::kTeam) {
      EndMember(std::move(running), outcome);
    } else if (running.seat == Seat::kPinned) {
      if (outcome != nullptr && !outcome->has_stopped()) scheduler_.Finish(task.unit, *outcome);
    } else if (outcome == nullptr) {
      retrials_.Died(std::move(task), running.rank);
    } else if (outcome->has_hung()) {
      GiveUp(std::move(task), running.rank);
    } else {
      retrials_.Ended(task, running.rank, !outcome->has_stopped());
      if (outcome->has_stopped()) return;
      Advance(task, 1);
      scheduler_.Finish(task.unit, *outcome);
    }
  }

  void GiveUp(Task task, int rank) {
    scheduler_.Say(fmt::format("{}: warning: {} gave no sign of life for {} in {}", task.id,
                               StageOf(task.unit), FormatDuration(rules_.timeout_seconds),
                               crew_.NameOf(rank)));
    retrials_.Hung(std::move(task), rank);
    if (crew_.BearsAnotherHang(rank)) return;
    owner_.breakdown_ = fmt::format("Unit after unit hangs in {}", crew_.NameOf(rank));
    Stop();
  }

  void EndMember(Running member, const Outcome* outcome) {
    if (!team_) return;
    Teamwork& current = *team_;
    Announce(current.MemberEnded(member.rank, outcome));
    if (!current.HasEnded()) return;
    const Teamwork team = std::move(current);
    team_.reset();
    owner_.team_broke_up_ = team.broke_up();
    member.task.share_done = std::exchange(team_share_, 0);
    if (const std::optional<Outcome>& result = team.outcome()) {
      Advance(member.task, 1);
      scheduler_.Finish(member.task.unit, *result);
    } else {
      retrials_.Return(std::move(member.task));  // One rank can do it too.
    }
  }

  void Lose(int rank, std::string_view cause) {
    if (crew_.IsLost(rank)) return;
    retrials_.Lose(rank);
    crew_.Lose(rank);
    petitions_.Lose(rank);
    int units = 0;
    for (auto next = running_.begin(); next != running_.end();) {
      const auto entry = next++;
      if (entry->second.rank != rank) continue;
      End(std::move(running_.extract(entry).mapped()), nullptr);
      ++units;
    }
    scheduler_.Say(
        fmt::format("warning: {} {}; the job goes on without it{}", crew_.NameOf(rank), cause,
                    units == 0 ? "" : ", and runs " + Counted(units, "unit") + " again"));
  }

  Coordinator& owner_;
  Crew& crew_;
  Scheduler& scheduler_;
  Treasury* treasury_;
  const RunRules& rules_;
  PetitionDesk petitions_;
  Retrials retrials_;
  Backoff backoff_;
  // By ticket.
  std::map<int64_t, Running> running_;
  std::optional<Teamwork> team_;
  double team_share_ = 0;
  double now_;
  double next_tick_seconds_ = 0;
};

Coordinator::Coordinator(World& world, const RankSetup& setup)
    : world_(world), signalled_(setup.signalled), threads_(world, setup), crew_(world.size()) {
  crew_.Join(0, HelloEnvelope(setup).hello());
}

Coordinator::~Coordinator() {
  Envelope dismissal;
  dismissal.set_dismiss(true);
  TellAll(dismissal);
}

void Coordinator::Tell(int rank, Envelope envelope) {
  if (rank == 0) {
    threads_.Obey(std::move(envelope));
  } else if (!crew_.IsLost(rank)) {
    world_.Send(rank, envelope.SerializeAsString());
  }
}

void Coordinator::TellAll(const Envelope& envelope) {
  for (int rank = world_.size() - 1; rank >= 0; --rank) Tell(rank, envelope);
}

bool Coordinator::Run(Scheduler& scheduler, Treasury* treasury, const RunRules& rules) {
  Shift(*this, scheduler, treasury, rules).Work();
  return !stopping_;
}

std::vector<Coordinator::NodeOutcome> Coordinator::RunOnOtherNodes(
    const std::function<Unit()>& make_unit, double timeout_seconds) {
  OutcomesByRank outcomes;
  RunRules rules;
  rules.timeout_seconds = timeout_seconds;
  Shift shift(*this, outcomes, nullptr, rules);
  const double until = clock_.Seconds() + timeout_seconds;
  shift.Work([&] { return !crew_.HasGathered() && clock_.Seconds() < until; });
  const std::vector<int> firsts = crew_.OnePerNode();
  if (firsts.size() == 1 || stopping_) return {};
  const Unit unit = make_unit();
  for (const int rank : firsts) {
    Task task;
    task.unit = unit;
    task.unit.set_item(rank);
    if (rank != 0) shift.Assign(std::move(task), rank, Shift::Seat::kPinned);
  }
  shift.Work();
  std::vector<NodeOutcome> nodes;
  nodes.reserve(outcomes.ended.size());
  for (auto& [rank, outcome] : outcomes.ended)
    nodes.push_back({crew_.HostOf(rank), std::move(outcome)});
  return nodes;
}

}  // namespace cineloom
