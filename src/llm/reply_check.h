#pragma once

#include <string>

#include "llm/language_model.h"
#include "llm/reply.h"

namespace cineloom {

struct Verdict {
  // On one line; empty if there is a complaint.
  std::string json;
  // What is wrong, for the model and for users.
  std::string complaint;
};

// Finds the JSON among reasoning, prose and fences, and holds it to the question's schema and
// check. It mends punctuation, and never a value.
Verdict JudgeReply(const Reply& reply, const Question& question);

}  // namespace cineloom
