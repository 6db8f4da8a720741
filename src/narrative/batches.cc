#include "narrative/batches.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "base/error.h"

namespace cineloom {
namespace {

// So many rows that fail alone, before any succeeds, show that the model cannot do the task.
constexpr size_t kHopelessFailures = 4;

class BatchRun {
 public:
  BatchRun(const Teller& teller, const BatchAsker& asker, bool proven)
      : teller_(teller), asker_(asker), proven_(proven) {}

  std::string Run(const std::vector<Batch>& batches) {
    std::vector<std::vector<Batch>> rests(batches.size());
    std::atomic<size_t> done = 0;
    AskTogether(batches.size(), [&](size_t i) {
      rests[i] = {batches[i]};
      Step(rests[i]);
      teller_.checkpoint(static_cast<double>(++done) / static_cast<double>(batches.size()));
    });
    // One at a time, until the model has shown that halving is worth paying for.
    for (std::vector<Batch>& rest : rests) {
      while (!IsProven() && !rest.empty()) Step(rest);
    }
    AskTogether(rests.size(), [&](size_t i) {
      while (!rests[i].empty()) Step(rests[i]);
    });
    return causes_.empty() ? "" : causes_.begin()->second;
  }

 private:
  bool IsProven() const {
    if (proven_ || causes_.size() < kHopelessFailures) return proven_;
    throw Error(ErrorKind::kBadInput, fmt::format("no usable summary of any {}: {}", asker_.noun,
                                                  causes_.begin()->second));
  }

  Batch Trimmed(Batch batch) const {
    if (!asker_.is_blank) return batch;
    while (batch.count > 0 && asker_.is_blank(batch.end() - 1)) --batch.count;
    while (batch.count > 0 && asker_.is_blank(batch.first))
      batch = {batch.first + 1, batch.count - 1};
    return batch;
  }

  // Asks about the last of `rest`, and leaves its halves there if they are needed.
  void Step(std::vector<Batch>& rest) {
    const Batch batch = Trimmed(rest.back());
    rest.pop_back();
    if (batch.count == 0) return;
    if (batch.count == 1) {
      const Answer answer = asker_.alone(batch.first);
      const std::scoped_lock lock(mutex_);
      if (AuthorFor(answer) == Narration::MODEL) proven_ = true;
      if (AuthorFor(answer) == Narration::FAILED) causes_[batch.first] = answer.text;
    } else if (asker_.together(batch)) {
      proven_ = true;
    } else {
      const int half = batch.count / 2;
      rest.push_back({batch.first + half, batch.count - half});
      rest.push_back({batch.first, half});
    }
  }

  const Teller& teller_;
  const BatchAsker& asker_;
  std::atomic<bool> proven_;
  std::mutex mutex_;
  // By row.
  std::map<int, std::string> causes_;
};

}  // namespace

std::string AskInBatches(const Teller& teller, std::span<const Narration::Author> authors,
                         Batch range, const BatchAsker& asker) {
  std::vector<Batch> batches;
  for (int row = range.first; row < range.end(); ++row) {
    if (!IsPending(authors[row])) continue;
    if (batches.empty() || batches.back().end() != row || row % asker.rows_to_a_question == 0)
      batches.push_back({row, 0});
    ++batches.back().count;
  }
  return BatchRun(teller, asker, std::ranges::count(authors, Narration::MODEL) > 0).Run(batches);
}

}  // namespace cineloom
