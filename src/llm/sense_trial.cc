#include "llm/sense_trial.h"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "llm/endpoint.h"
#include "schema/llm.pb.h"

namespace cineloom {
namespace {

// A refusal comes quickly, and a reply may take minutes.
constexpr std::chrono::seconds kLongestTrial(5);

struct SenseFindings {
  // Never destroyed, as an errand may still run at the exit.
  static SenseFindings& OfProcess() {
    static auto& findings = *new SenseFindings;
    return findings;
  }

  std::mutex mutex;
  std::condition_variable changed;
  // When each trial that has begun ends, or ended.
  std::map<std::string, std::chrono::steady_clock::time_point> trials;
  std::map<std::string, Reply> refusals;
  // A server that has heard once refuses only that recording, whatever it says.
  std::set<std::string> proved;
};

}  // namespace

SenseTrial::SenseTrial(const Server& server, const Prompt& prompt) {
  if (!prompt.raw) return;
  if (CountPictures(prompt) > 0) sight_ = ServerLabel(server) + " sees";
  if (CountSounds(prompt) == 0 || server.api() == Server::GEMINI) return;
  // vLLM may take one recording and refuse two.
  hearing_ = fmt::format("{} hears {}", ServerLabel(server), CountSounds(prompt));
  SenseFindings& findings = SenseFindings::OfProcess();
  std::unique_lock lock(findings.mutex);
  const auto now = std::chrono::steady_clock::now;
  const auto [trial, first] = findings.trials.emplace(hearing_, now() + kLongestTrial);
  goes_ahead_ = first;
  while (!first && now() < trial->second) {
    const auto end = trial->second;
    findings.changed.wait_until(lock, end);
  }
}

SenseTrial::~SenseTrial() {
  if (!goes_ahead_) return;
  SenseFindings& findings = SenseFindings::OfProcess();
  const std::scoped_lock lock(findings.mutex);
  findings.trials.find(hearing_)->second = {};
  findings.changed.notify_all();
}

std::optional<Reply> SenseTrial::KnownRefusal() const {
  SenseFindings& findings = SenseFindings::OfProcess();
  const std::scoped_lock lock(findings.mutex);
  for (const std::string& sense : {hearing_, sight_}) {
    if (const auto found = findings.refusals.find(sense); found != findings.refusals.end())
      return found->second;
  }
  return std::nullopt;
}

void SenseTrial::Note(const Reply& reply) {
  SenseFindings& findings = SenseFindings::OfProcess();
  const std::scoped_lock lock(findings.mutex);
  if (reply.ending == Reply::Ending::kWhole && !hearing_.empty()) {
    findings.proved.insert(hearing_);
    findings.refusals.erase(hearing_);
  }
  if (reply.ending == Reply::Ending::kUnheard && !hearing_.empty() &&
      !findings.proved.contains(hearing_))
    findings.refusals.emplace(hearing_, reply);
  if (reply.ending == Reply::Ending::kUnseen && !sight_.empty())
    findings.refusals.emplace(sight_, reply);
}

}  // namespace cineloom
