#include "llm/courier.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/progress.h"
#include "llm/endpoint.h"
#include "llm/sense_trial.h"
#include "llm/tokens.h"
#include "llm/uploads.h"
#include "llm/usage.h"
#include "llm/wire.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Kind = Exchange::Kind;

// Under the 30 s that Slurm leaves between SIGTERM and SIGKILL.
constexpr double kGraceSeconds = 20;
constexpr double kLongestSleepSeconds = 120;
// The treasury gives up sooner, unless other requests get through.
constexpr int kMostBusy = 40;
constexpr int64_t kLikelyRawReplyTokens = 4096;

Error Stopped() { return {ErrorKind::kStopped, "stopped; run it again to go on"}; }

// What this process has learnt, so that not every request is refused first. It goes by the kind of
// question too, since a server may take one schema and not another.
class Dialects {
 public:
  static Dialects& OfProcess() {
    static Dialects dialects;
    return dialects;
  }

  Dialect Get(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return known_[key];
  }

  void Set(const std::string& key, const Dialect& dialect) {
    const std::scoped_lock lock(mutex_);
    known_[key] = dialect;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Dialect> known_;
};

// On a connection of its own: libcurl would send again, without a permit, if a kept one failed.
Exchange SendOnce(HttpClient& http, const Server& server, const Prompt& prompt,
                  const HttpRequest& request) {
  Patience patience;
  patience.answer_seconds = patience.silence_seconds = server.timeout_seconds();
  try {
    Exchange outcome = ReadChatReply(server, prompt, http.SendOnce(request, patience));
    if (prompt.raw && prompt.raw->empty_fails && outcome.kind == Kind::kReply &&
        Trim(outcome.reply.text).empty()) {
      outcome.kind = Kind::kTransient;
      outcome.cause = ServerLabel(server) + " sent an empty reply";
    }
    return outcome;
  } catch (const HttpError& error) {
    Exchange outcome;
    outcome.kind = error.transient() ? Kind::kTransient : Kind::kBroken;
    outcome.cause = error.what();
    outcome.unknown_cost = http.BodyWasSent();
    outcome.unsent = !outcome.unknown_cost;
    if (outcome.unknown_cost && outcome.cause.ends_with("does not answer"))
      outcome.cause += fmt::format(" within its timeout_seconds of {}", server.timeout_seconds());
    return outcome;
  }
}

// Counts one prompt's failures, and says what each means for all ranks.
class Failures {
 public:
  Failures(int most_faults, const std::optional<RawRules>& raw)
      : most_faults_(most_faults), raw_(raw) {}

  Petition::Settle::Trouble Note(const Exchange& outcome) {
    // A protocol counts its own failed calls, and they say nothing of other questions.
    by_protocol_ = raw_ && !outcome.unsent &&
                   (outcome.kind == Kind::kTransient || outcome.kind == Kind::kRejected);
    if (raw_ && by_protocol_) {
      const double pause = std::ldexp(raw_->pause_seconds, failed_calls_++);
      sleep_seconds_ = std::min(std::max(outcome.wait_seconds, pause), kLongestSleepSeconds);
      return Petition::Settle::NONE;
    }
    switch (outcome.kind) {
      case Kind::kBusy:
        return ++busy_ < kMostBusy ? Petition::Settle::BUSY : Petition::Settle::QUOTA;
      case Kind::kQuota:
        return Petition::Settle::QUOTA;
      case Kind::kBroken:
        return Petition::Settle::BROKEN;
      case Kind::kTransient:
        // What may be charged for is tried half as often.
        faults_ += outcome.unknown_cost ? 2 : 1;
        sleep_seconds_ = std::max(outcome.wait_seconds, std::ldexp(0.5, sleeps_++));
        if (faults_ < most_faults_ && sleep_seconds_ <= kLongestSleepSeconds) break;
        return Petition::Settle::UNREACHABLE;
      default:
        break;
    }
    return Petition::Settle::NONE;
  }

  double sleep_seconds() const { return sleep_seconds_; }
  // Whether the last was a failed call by a raw prompt's rules, and the last that they allow.
  bool by_protocol() const { return by_protocol_; }
  bool OutOfTries() const { return raw_ && failed_calls_ >= std::max(raw_->tries, 1); }

 private:
  int most_faults_;
  std::optional<RawRules> raw_;
  bool by_protocol_ = false;
  int failed_calls_ = 0;
  int busy_ = 0;
  int faults_ = 0;
  int sleeps_ = 0;
  double sleep_seconds_ = 0;
};

// A refusal has no tokens, and is no call.
Usage CostOf(const Exchange& outcome, const Server& server, const Usage& most) {
  if (outcome.unknown_cost) return most;
  const Reply& reply = outcome.reply;
  return reply.input_tokens > 0 ? UsageOfCall(server, reply.input_tokens, reply.output_tokens)
                                : Usage();
}

// Gives the setback if a raw prompt has a recording that cannot be used.
std::optional<Reply> Place(const Server& server, Prompt& prompt) {
  try {
    PlaceRecordings(server, prompt);
    return std::nullopt;
  } catch (const Error& error) {
    if (!prompt.raw || error.kind() != ErrorKind::kBadInput) throw;
    return Reply{Reply::Ending::kFailed, error.what()};
  }
}

// Throws unless the prompt may be sent again.
void RequireHope(const Exchange& outcome, Petition::Settle::Trouble trouble, bool by_protocol) {
  if (trouble == Petition::Settle::QUOTA) throw Error(ErrorKind::kStopped, outcome.cause);
  if (trouble != Petition::Settle::NONE || (outcome.kind != Kind::kTransient && !by_protocol)) {
    throw Error(ErrorKind::kSystem, outcome.cause);
  }
}

}  // namespace

Courier::Courier(const Server& server, Purse purse, std::string item, std::string agent)
    : purse_(std::move(purse)) {
  *heading_.mutable_server() = server;
  heading_.set_item(std::move(item));
  heading_.set_agent(std::move(agent));
}

int64_t Courier::Reserve(const Usage& most, int64_t likely_tokens) const {
  ThrowIfStopped();
  Petition petition = heading_;
  *petition.mutable_reserve()->mutable_most() = most;
  petition.mutable_reserve()->set_likely_tokens(likely_tokens);
  const Ruling ruling = purse_(petition);
  if (ruling.has_failure()) throw Error(ErrorKind::kSystem, ruling.failure());
  if (!ruling.has_permit()) throw Stopped();
  return ruling.permit();
}

Ruling Courier::Settle(const Petition::Settle& settle) const {
  Petition petition = heading_;
  *petition.mutable_settle() = settle;
  return purse_(petition);
}

// The job may stop for a reason that only rank 0 knows.
void Courier::Sleep(double seconds) const {
  const double end = SteadySeconds() + seconds;
  while (SteadySeconds() < end) {
    if (Settle({}).has_stop()) throw Stopped();
    Pause(std::min(0.5, end - SteadySeconds()));
  }
}

Exchange Courier::Carry(const Prompt& prompt, const Dialect& dialect, const Keeper& keep,
                        Petition::Settle& settle) const {
  const Usage most = UsageOfCall(server(), MostInputTokens(prompt, server()), prompt.output_tokens);
  // A protocol's room for the reply is far beyond what is used, and would fill a rate by itself.
  const int64_t likely =
      WithMargin(LikelyInputTokens(prompt, server())) +
      (prompt.raw ? std::min(prompt.output_tokens, kLikelyRawReplyTokens) : prompt.output_tokens);
  // Made first, since the rate limits count on a request leaving soon after its permit.
  HttpRequest request = ChatRequest(server(), prompt, dialect);
  request.grace_seconds = kGraceSeconds;
  HttpClient http;
  settle.set_permit(Reserve(most, likely));
  try {
    Exchange outcome = SendOnce(http, server(), prompt, request);
    *settle.mutable_used() = CostOf(outcome, server(), most);
    if (outcome.kind == Kind::kReply) keep(outcome.reply);
    return outcome;
  } catch (const std::exception& error) {
    if (!settle.has_used() && http.BodyWasSent()) *settle.mutable_used() = most;
    settle.set_cause(error.what());
    Settle(settle);
    throw;
  }
}

Reply Courier::Deliver(Prompt prompt, const Keeper& keep) const {
  const std::string dialect_key = ServerLabel(server()) + " " + prompt.name;
  Dialect dialect = Dialects::OfProcess().Get(dialect_key);
  if (prompt.raw) dialect.format = std::max(dialect.format, Dialect::Format::kAnyJson);
  SenseTrial trial(server(), prompt);
  std::optional<Reply> setback = trial.KnownRefusal();
  if (!setback) setback = Place(server(), prompt);
  bool placed_again = false;
  for (Failures failures(most_faults_, prompt.raw); !setback;) {
    Petition::Settle settle;
    const Exchange outcome = Carry(prompt, dialect, keep, settle);
    if (outcome.kind == Kind::kReply) {
      Dialects::OfProcess().Set(dialect_key, dialect);
      trial.Note(outcome.reply);
      Settle(settle);
      return outcome.reply;
    }
    settle.set_cause(outcome.cause);
    if (outcome.lost_upload && !std::exchange(placed_again, true)) {
      Settle(settle);
      setback = Place(server(), prompt);
      continue;
    }
    if (const Dialect adapted = Adapted(dialect, outcome); adapted != dialect) {
      dialect = adapted;
      Settle(settle);
      continue;
    }
    const Petition::Settle::Trouble trouble = failures.Note(outcome);
    settle.set_trouble(trouble);
    settle.set_pause_seconds(outcome.wait_seconds);
    Settle(settle);
    if (trouble == Petition::Settle::BUSY) continue;
    RequireHope(outcome, trouble, failures.by_protocol());
    if (failures.OutOfTries()) {
      setback = {Reply::Ending::kFailed, outcome.cause};
      break;
    }
    if (failures.sleep_seconds() >= 2) {
      Log(fmt::format("{}; asking again in {:.0f} s", outcome.cause, failures.sleep_seconds()));
    }
    Sleep(failures.sleep_seconds());
  }
  keep(*setback);
  return *setback;
}

}  // namespace cineloom
