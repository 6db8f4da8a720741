#include "llm/treasury.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <limits>

#include "base/error.h"
#include "base/progress.h"
#include "llm/endpoint.h"
#include "llm/json_lines.h"
#include "llm/throttle.h"
#include "llm/usage.h"
#include "net/retries.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Settle = Petition::Settle;

constexpr double kNever = std::numeric_limits<double>::infinity();
// In a row, with no reply between them.
constexpr int kMostFailures = 3;
constexpr int kMostPauses = 12;
// A permit that is this much older than its server's timeout belongs to a rank that was lost.
constexpr double kLapseSeconds = 120;

// The time of day, which the next run shares, but never going back.
std::function<double()> SteadyTimeOfDay() {
  const std::chrono::duration<double> start = std::chrono::system_clock::now().time_since_epoch();
  return [offset = start.count() - SteadySeconds()] { return offset + SteadySeconds(); };
}

int64_t TokensOf(const Usage& usage) { return usage.input_tokens() + usage.output_tokens(); }

JsonRecord JournalRecord(const char* event, int64_t permit, double time, const std::string& item,
                         const Usage& usage) {
  JsonRecord record;
  record.Add("event", event)
      .Add("permit", permit)
      .Add("time", time)
      .Add("item", item)
      .Add("calls", usage.calls())
      .Add("input_tokens", usage.input_tokens())
      .Add("output_tokens", usage.output_tokens())
      .Add("usd", usage.usd());
  return record;
}

Usage UsageIn(const JsonRecord& record) {
  Usage usage;
  usage.set_calls(record.Integer("calls"));
  usage.set_input_tokens(record.Integer("input_tokens"));
  usage.set_output_tokens(record.Integer("output_tokens"));
  usage.set_usd(record.Number("usd"));
  return usage;
}

struct Waiting {
  int64_t turn = 0;
  int64_t caller = 0;
  Petition petition;
};

// All that concerns one model at one host.
struct Lane {
  std::deque<Waiting> queue;
  Throttle throttle;
  int failures = 0;
  int pauses = 0;
  // Permits up to this one went out before the last pause began.
  int64_t paused_after = 0;
  // The most by which a bill has exceeded its reservation. Later reservations grow by as much.
  double overrun = 1;
  // Why it is asked no more.
  std::string broken;
};

struct Permit {
  Lane* lane = nullptr;
  std::string item;
  Usage most;
  double lapses_at = 0;
  bool lapsed = false;
};

}  // namespace

struct Treasury::State {
  State(fs::path path, std::optional<double> budget, std::function<double()> time)
      : journal(std::move(path)), budget_usd(budget), clock(std::move(time)) {}

  void Restore(const fs::path& path, bool own) {
    const double now = clock();
    std::map<int64_t, JsonRecord> unsettled;
    const auto count = [&](const JsonRecord& reservation, const JsonRecord& bill, double finished) {
      const Usage usage = UsageIn(bill);
      if (own) AddUsage(usage, spent_before[bill.Text("item")]);
      settled_usd += usage.usd();
      // Another host's clock may be ahead of ours.
      const double started = std::min(reservation.Number("time"), now);
      if (!Throttle::IsRecent(started, now)) return;
      const bool known = finished != kNever && TokensOf(usage) > 0;
      lanes[reservation.Text("server")].throttle.Recall(
          bill.Integer("permit"), known ? TokensOf(usage) : reservation.Integer("likely_tokens"),
          started, finished);
    };
    ReadJsonLines(path, [&](const JsonRecord& record, const std::string& /*line*/) {
      const int64_t permit = record.Integer("permit");
      last_permit = std::max(last_permit, permit);
      if (record.Text("event") == "reserve") unsettled[permit] = record;
      if (record.Text("event") != "settle") return;
      count(unsettled[permit], record, record.Number("time"));
      unsettled.erase(permit);
    });
    for (const auto& [permit, record] : unsettled) count(record, record, kNever);
  }

  Ruling& Rule(int64_t caller) { return due.emplace_back(caller, Ruling()).second; }

  void Stop(std::string why, std::string text) {
    if (!closed) halt = Halt{std::move(why), std::move(text)};
    closed = true;
  }

  void Slow(Lane& lane, const Settle& settle, double now) {
    // Requests that went out together are turned away together, and that is one pause.
    const bool fresh = settle.permit() > lane.paused_after;
    if (fresh) {
      lane.paused_after = last_permit;
      ++lane.pauses;
    }
    if (lane.pauses >= kMostPauses) {
      Stop("quota", settle.cause() + "; waiting has not helped, so run the command again later");
      return;
    }
    const double seconds = settle.pause_seconds() > 0 ? settle.pause_seconds()
                                                      : std::min(std::ldexp(1, lane.pauses), 60.0);
    lane.throttle.PauseUntil(now + seconds);
    if (fresh && !closed) Log(fmt::format("{}; waiting {:.3g} s", settle.cause(), seconds));
  }

  void Heed(Lane& lane, const Settle& settle, double now) {
    switch (settle.trouble()) {
      case Settle::BUSY:
        Slow(lane, settle, now);
        break;
      case Settle::QUOTA:
        Stop("quota", settle.cause() + "; run the command again once the quota is renewed");
        break;
      case Settle::UNREACHABLE:
        if (++lane.failures >= kMostFailures) lane.broken = settle.cause();
        break;
      case Settle::BROKEN:
        lane.broken = settle.cause();
        break;
      default:
        // One with a cause is a fault that will be tried again.
        if (!settle.cause().empty()) break;
        lane.failures = lane.pauses = 0;
        lane.throttle.Widen();
    }
  }

  void Receive(const Settle& settle) {
    const auto found = open.find(settle.permit());
    if (found == open.end()) return;
    const Permit& permit = found->second;
    Lane& lane = *permit.lane;
    const double now = clock();
    const Usage& used = settle.used();
    unwritten += JournalRecord("settle", settle.permit(), now, permit.item, used).Line();
    AddUsage(used, spent_now[permit.item]);
    settled_usd += used.usd();
    if (permit.most.usd() > 0 && used.usd() > permit.most.usd()) {
      lane.overrun *= used.usd() / permit.most.usd();
    }
    if (!permit.lapsed) lane.throttle.Finish(settle.permit(), TokensOf(used), now);
    Heed(lane, settle, now);
    open.erase(found);
  }

  void Lapse(double now) {
    for (auto& [number, permit] : open) {
      if (permit.lapsed || now < permit.lapses_at) continue;
      permit.lapsed = true;
      permit.lane->throttle.Finish(number, 0, now);
    }
  }

  // Halts if it never will.
  bool Affords(double usd) {
    if (!budget_usd || usd == 0) return true;
    double bound = settled_usd;
    bool refund_due = false;
    for (const auto& [number, permit] : open) {
      bound += permit.most.usd();
      refund_due = refund_due || (!permit.lapsed && permit.most.usd() > 0);
    }
    if (bound + usd <= *budget_usd) return true;
    if (!refund_due) {
      Stop("budget",
           fmt::format("US${:.4f} of the budget of US${:g} is spent, and the next request "
                       "may cost US${:.4f}; run the command again with a higher --budget",
                       bound, *budget_usd, usd));
    }
    return false;
  }

  // The lane whose first petition has waited longest, of those that may send now.
  Lane* NextLane(double now, bool free_only) {
    Lane* next = nullptr;
    for (auto& [name, lane] : lanes) {
      if (lane.queue.empty() || !lane.broken.empty()) continue;
      const Waiting& first = lane.queue.front();
      const Petition::Reserve& reserve = first.petition.reserve();
      if (free_only && reserve.most().usd() > 0) continue;
      if (next != nullptr && next->queue.front().turn < first.turn) continue;
      if (lane.throttle.Admits(first.petition.server(), reserve.likely_tokens(), now)) next = &lane;
    }
    return next;
  }

  void GrantFirst(Lane& lane, const Usage& most, double now) {
    const Petition& petition = lane.queue.front().petition;
    const Server& server = petition.server();
    const int64_t number = ++last_permit;
    const int64_t tokens = petition.reserve().likely_tokens();
    unwritten += JournalRecord("reserve", number, now, petition.item(), most)
                     .Add("agent", petition.agent())
                     .Add("server", ServerLabel(server))
                     .Add("likely_tokens", tokens)
                     .Line();
    open[number] = {&lane, petition.item(), most, now + server.timeout_seconds() + kLapseSeconds};
    lane.throttle.Start(server, number, tokens, now);
    Rule(lane.queue.front().caller).set_permit(number);
    lane.queue.pop_front();
  }

  void Grant(double now) {
    // Once a petition waits for money, no cheaper one may take it.
    bool free_only = false;
    while (!closed && journal_fault.empty()) {
      Lane* lane = NextLane(now, free_only);
      if (lane == nullptr) return;
      Usage most = lane->queue.front().petition.reserve().most();
      most.set_usd(most.usd() * lane->overrun);
      if (Affords(most.usd())) {
        GrantFirst(*lane, most, now);
      } else {
        free_only = true;
      }
    }
  }

  // The rulings from `first_permit` on are permits. A settlement needs no sync of its own: if it is
  // lost, its reservation counts.
  void Write(size_t first_permit) {
    if (unwritten.empty()) return;
    try {
      journal.Append(std::exchange(unwritten, {}));
      if (first_permit < due.size()) journal.Sync();
    } catch (const Error& error) {
      journal_fault = error.what();
      for (size_t i = first_permit; i < due.size(); ++i) {
        open.erase(due[i].second.permit());
        due[i].second.set_failure(journal_fault);
      }
    }
  }

  void TurnAway() {
    for (auto& [name, lane] : lanes) {
      const std::string& failure = journal_fault.empty() ? lane.broken : journal_fault;
      if (!closed && failure.empty()) continue;
      for (const Waiting& waiting : lane.queue) {
        Ruling& ruling = Rule(waiting.caller);
        if (closed) {
          ruling.set_stop(true);
        } else {
          ruling.set_failure(failure);
        }
      }
      lane.queue.clear();
    }
  }

  LineAppender journal;
  std::optional<double> budget_usd;
  std::function<double()> clock;

  std::map<std::string, Lane> lanes;
  std::map<int64_t, Permit> open;
  int64_t last_permit = 0;
  int64_t last_turn = 0;
  std::vector<std::pair<int64_t, Ruling>> due;

  std::map<std::string, Usage> spent_before;
  std::map<std::string, Usage> spent_now;
  double settled_usd = 0;

  std::string unwritten;
  std::string journal_fault;
  bool closed = false;
  std::optional<Halt> halt;
};

Treasury::Treasury(const fs::path& journal, std::optional<double> budget_usd,
                   std::function<double()> clock)
    : state_(std::make_unique<State>(journal, budget_usd,
                                     clock ? std::move(clock) : SteadyTimeOfDay())) {
  state_->Restore(journal, /*own=*/true);
}

Treasury::~Treasury() { state_->Write(state_->due.size()); }

void Treasury::CountAlso(const fs::path& journal) { state_->Restore(journal, /*own=*/false); }

void Treasury::Submit(int64_t caller, Petition petition) {
  if (petition.has_reserve()) {
    Lane& lane = state_->lanes[ServerLabel(petition.server())];
    lane.queue.push_back({++state_->last_turn, caller, std::move(petition)});
  } else if (petition.settle().permit() == 0 && state_->closed) {
    state_->Rule(caller).set_stop(true);
  } else {
    state_->Receive(petition.settle());
    state_->Rule(caller).set_permit(petition.settle().permit());
  }
}

std::vector<std::pair<int64_t, Ruling>> Treasury::Decide() {
  const double now = state_->clock();
  const size_t receipts = state_->due.size();
  state_->Lapse(now);
  state_->Grant(now);
  state_->Write(receipts);
  state_->TurnAway();
  return std::exchange(state_->due, {});
}

void Treasury::Close() { state_->closed = true; }

const std::optional<Treasury::Halt>& Treasury::halt() const { return state_->halt; }

std::map<std::string, Usage> Treasury::Spent() const {
  std::map<std::string, Usage> spent = SpentNow();
  for (const auto& [item, usage] : state_->spent_before) AddUsage(usage, spent[item]);
  return spent;
}

std::map<std::string, Usage> Treasury::SpentNow() const {
  std::map<std::string, Usage> spent = state_->spent_now;
  for (const auto& [number, permit] : state_->open) AddUsage(permit.most, spent[permit.item]);
  return spent;
}

}  // namespace cineloom
