#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace cineloom {

// Ends a rank that nothing else would: under ULFM it outlives its launcher, and waits for ever
// where MPI starts or ends without another rank.
class RankWatch {
 public:
  RankWatch();

  // Unless Relax comes first, says `complaint` after `patience` and exits with that code.
  void Expect(std::chrono::seconds patience, int exit_code, std::string complaint);
  void Relax();

 private:
  struct Limit {
    std::chrono::milliseconds left;
    int exit_code = 0;
    std::string complaint;
  };

  void Watch(const std::stop_token& quit, int launcher);

  std::mutex mutex_;
  std::condition_variable_any woken_;
  std::optional<Limit> limit_;
  std::jthread thread_;
};

}  // namespace cineloom
