#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/benchmark.h"
#include "bench/judge_media.h"

// How both judge protocols put a question, on whichever rank runs the unit.

namespace cineloom {
class ReplyCache;
}

namespace cineloom::judging {

inline constexpr const char* kAgent = "judge";

// What came of one attempt at a question.
struct Hearing {
  enum class Kind {
    kReplied,
    kSilent,      // The server answered, and withheld the reply.
    kFailed,      // Every call failed.
    kImpossible,  // The judge cannot be shown this, so no other attempt would help.
  };

  Kind kind = Kind::kFailed;
  // The reply, or else the cause.
  std::string text;
  // A request was sent.
  bool paid = false;
  // Whether it uses up one of the protocol's attempts. A reply that an earlier run kept does not,
  // so a rerun reads what is kept, and then asks afresh for what is still unanswered.
  bool counts = true;
  std::vector<MissedExhibit> missed;
};

class Judge {
 public:
  // `cache_name` is a path within the replies' folder, which no other running unit has.
  Judge(const Workbench& bench, const std::string& cache_name, const char* agent = kAgent);
  ~Judge();

  // Throws Error(kStopped), or another Error if the server cannot be used at all.
  Hearing Ask(const Question& question, const std::vector<Exhibit>& exhibits);

  // Whether any Hearing was paid.
  bool paid() const { return requests_ > 0; }

  // Call it last, to fold this unit's replies into the cache's file.
  void Close();

 private:
  const Workbench& bench_;
  std::unique_ptr<ReplyCache> cache_;
  std::unique_ptr<LanguageModel> model_;
  std::atomic<int> requests_ = 0;
};

}  // namespace cineloom::judging
