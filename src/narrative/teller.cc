#include "narrative/teller.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "schema/llm.pb.h"

namespace cineloom {

const std::string& Teller::Prompt(const std::string& name) const {
  return reasoner.prompts().at(name);
}

Narration::Author AuthorFor(const Answer& answer) {
  if (answer.kind == Answer::Kind::kGiven) return Narration::MODEL;
  return answer.kind == Answer::Kind::kBlocked ? Narration::BLOCKED : Narration::FAILED;
}

void AskTogether(size_t count, const std::function<void(size_t)>& task) {
  constexpr size_t kMostThreads = 16;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    for (size_t mine = next++; mine < count; mine = next++) {
      try {
        task(mine);
      } catch (const std::exception& error) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (!failure || KindOf(error) != ErrorKind::kStopped) failure = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t i = 1; i < std::min(count, kMostThreads); ++i) threads.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cineloom
