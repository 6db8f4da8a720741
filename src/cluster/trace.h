#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/cpu_time.h"

namespace cineloom {

// Writes which rank ran which unit when, as Chrome's trace events, which Perfetto opens. The format
// needs no closing bracket, so that of a killed job opens too. A fault in writing is ignored.
class Trace {
 public:
  struct Span {
    int rank = 0;
    // Spans that share a lane do not overlap.
    int lane = 0;
    int64_t start_microseconds = 0;
  };

  Trace() = default;
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  // Writes to this file too. With `resume`, after what it holds.
  void AddFile(const std::filesystem::path& path, bool resume);

  // `rank_name` is written once for each rank.
  Span Begin(int rank, std::string_view rank_name);
  void End(const Span& span, std::string_view stage, std::string_view item, int64_t part,
           std::string_view result, const CpuTime& spent);

  void Flush();

 private:
  int64_t Now() const;
  void Write(const std::string& event);

  std::vector<std::ofstream> files_;
  // By rank, whether each lane is taken.
  std::map<int, std::vector<bool>> lanes_;
  std::chrono::steady_clock::time_point steady_start_ = std::chrono::steady_clock::now();
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
};

}  // namespace cineloom
