#pragma once

#include <functional>
#include <string>

#include "llm/client.h"
#include "llm/prompt.h"
#include "llm/reply.h"
#include "schema/llm.pb.h"

namespace cineloom {

struct Dialect;
struct Exchange;

// Carries prompts to a server, each request with the treasury's leave. Any number of threads may
// use it at once.
class Courier {
 public:
  Courier(const Server& server, Purse purse, std::string item, std::string agent);

  const Server& server() const { return heading_.server(); }

  // For one who waits at a terminal: fewer tries after a fault.
  void Hurry() { most_faults_ = 3; }

  using Keeper = std::function<void(const Reply&)>;

  // Tries until there is a reply, good or bad, or a raw prompt's setback, and calls `keep` with it
  // before settling. Throws as LanguageModel::Ask does.
  Reply Deliver(Prompt prompt, const Keeper& keep) const;

 private:
  // Sends one request with a permit, and fills in `settle` for it.
  Exchange Carry(const Prompt& prompt, const Dialect& dialect, const Keeper& keep,
                 Petition::Settle& settle) const;
  int64_t Reserve(const Usage& most, int64_t likely_tokens) const;
  Ruling Settle(const Petition::Settle& settle) const;
  void Sleep(double seconds) const;

  // What all its petitions share.
  Petition heading_;
  Purse purse_;
  int most_faults_ = 6;
};

}  // namespace cineloom
