#pragma once

#include <string>

#include "llm/prompt.h"
#include "llm/reply.h"
#include "net/http.h"

// The two APIs: what is sent, and what the answers mean.

namespace cineloom {

// What a server has turned out not to take.
struct Dialect {
  enum class Format { kSchema, kAnyJson, kText };

  Format format = Format::kSchema;
  // The newer spelling of max_tokens.
  bool max_completion_tokens = false;
  bool temperature = true;
  bool seed = true;
  bool system_role = true;
  bool thinking_budget = true;

  bool operator==(const Dialect&) const = default;
};

// "/models/MODEL", as Gemini names it.
std::string GeminiModelPath(const Server& server);

HttpRequest ChatRequest(const Server& server, const Prompt& prompt, const Dialect& dialect);

struct Exchange {
  enum class Kind {
    kReply,
    kBusy,       // Too many requests for now.
    kQuota,      // Too many for today, or no credit.
    kTransient,  // Asking again may help.
    kRejected,   // This request is at fault.
    kBroken,     // So would any other be.
  };

  Kind kind = Kind::kReply;
  Reply reply;
  // For users, and free of secrets.
  std::string cause;
  // The server's whole error in lower case, to search. It may hold secrets.
  std::string clues;
  double wait_seconds = 0;
  // The server may charge for work whose result never came.
  bool unknown_cost = false;
  // The request never left, as when nothing listens.
  bool unsent = false;
  // A file that was uploaded for the request is gone.
  bool lost_upload = false;
};

// Tokens that the server does not count are guessed.
Exchange ReadChatReply(const Server& server, const Prompt& prompt, const HttpReply& reply);

// For a reply to any request, whose status is not 2xx.
Exchange ReadRefusal(const Server& server, const HttpReply& reply);

// The dialect that avoids what a request was refused for; the same one if none does.
Dialect Adapted(Dialect dialect, const Exchange& outcome);

// What to tell users whose model cannot see.
std::string NoVisionMessage(const Server& server);

}  // namespace cineloom
