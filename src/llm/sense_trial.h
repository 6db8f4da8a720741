#pragma once

#include <optional>
#include <string>

#include "llm/prompt.h"
#include "llm/reply.h"

namespace cineloom {

// Finds out, once for the process, whether a server refuses sound or pictures. The first prompt
// with sound goes ahead, and others wait a moment for its fate, so that not all are refused.
class SenseTrial {
 public:
  // Any but a raw prompt is never held up or refused.
  SenseTrial(const Server& server, const Prompt& prompt);
  SenseTrial(const SenseTrial&) = delete;
  SenseTrial& operator=(const SenseTrial&) = delete;
  ~SenseTrial();

  // What the server has said to the like of this prompt, if that was a refusal.
  std::optional<Reply> KnownRefusal() const;

  // Takes any reply to the prompt.
  void Note(const Reply& reply);

 private:
  // Empty if the prompt does not need that sense.
  std::string hearing_;
  std::string sight_;
  bool goes_ahead_ = false;
};

}  // namespace cineloom
