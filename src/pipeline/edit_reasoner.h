#pragma once

#include <memory>
#include <optional>

#include "llm/client.h"
#include "llm/reply_cache.h"
#include "schema/unit.pb.h"

namespace cineloom {

class Catalogue;
class Thinker;

// What thinks for one plan unit: its language model, with the replies that the edit has paid for,
// or else the built-in reasoner.
class EditReasoner {
 public:
  // `unit` must outlive it.
  EditReasoner(const EditUnit& unit, Purse purse);

  // Call it once. The result must not outlive this or `catalogue`.
  std::unique_ptr<Thinker> MakeThinker(const Catalogue& catalogue);

  // Of the replies that the thinker has used.
  double Dollars() const { return model_ ? model_->Dollars() : 0; }

  // For an estimate: what the thinker's questions would cost, beyond the replies that are kept.
  Outcome Estimated() const;

  // Leaves the edit's replies in one file, once the thinker asks no more.
  void MergeKeptReplies() const;

 private:
  const EditUnit& unit_;
  Purse purse_;
  std::optional<ReplyCache> cache_;
  Usage estimate_;
  std::unique_ptr<LanguageModel> model_;
};

}  // namespace cineloom
