#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "llm/language_model.h"
#include "schema/memory.pb.h"

namespace cineloom {

class Reasoner;

// A language model at work on one film.
struct Teller {
  LanguageModel& model;
  const Reasoner& reasoner;
  // Safe to call from several threads.
  Checkpoint checkpoint;

  // The text of configs/prompts/`name`.txt.
  const std::string& Prompt(const std::string& name) const;
};

// Whether a model should be asked about a part that has this author. One that was blocked would
// only be blocked again.
inline bool IsPending(Narration::Author author) {
  return author != Narration::MODEL && author != Narration::BLOCKED;
}

Narration::Author AuthorFor(const Answer& answer);

// Calls `task` for each number below `count`, many at once, since each waits for a server. After an
// exception no more are started.
void AskTogether(size_t count, const std::function<void(size_t)>& task);

}  // namespace cineloom
