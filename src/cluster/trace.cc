#include "cluster/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

std::string JsonText(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Up to the end of its last whole event; 0 if it has none.
int64_t WholeEventsSize(const fs::path& path) {
  constexpr int64_t kTailBytes = 64 << 10;
  try {
    const InputFile file(path);
    const int64_t from = std::max<int64_t>(file.size() - kTailBytes, 0);
    const size_t end = file.Read(from, kTailBytes).rfind("},\n");
    return end == std::string::npos ? 0 : from + static_cast<int64_t>(end) + 3;
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace

Trace::~Trace() {
  for (std::ofstream& file : files_)
    file << R"({"ph":"M","name":"process_sort_index","pid":1,"args":{"sort_index":0}}])" << '\n';
}

void Trace::AddFile(const fs::path& path, bool resume) {
  const int64_t kept = resume ? WholeEventsSize(path) : 0;
  std::error_code ignored;
  fs::resize_file(path, kept, ignored);
  std::ofstream& file = files_.emplace_back(path, std::ios::app);
  if (kept == 0) file << "[\n" << std::flush;
}

int64_t Trace::Now() const {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             start_.time_since_epoch() + (std::chrono::steady_clock::now() - steady_start_))
      .count();
}

void Trace::Write(const std::string& event) {
  for (std::ofstream& file : files_) file << event;
}

// Perfetto gives the id 0 to the kernel, and takes a thread's id to be unique among all processes.
Trace::Span Trace::Begin(int rank, std::string_view rank_name) {
  std::vector<bool>& lanes = lanes_[rank];
  if (lanes.empty()) {
    Write(fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}},)"
                      "\n",
                      rank + 1, JsonText(rank_name)));
  }
  // NOLINTNEXTLINE(modernize-use-ranges): the elements are bits.
  const auto lane = std::find(lanes.begin(), lanes.end(), false) - lanes.begin();
  if (lane == std::ssize(lanes)) lanes.push_back(true);
  lanes[lane] = true;
  return {rank, static_cast<int>(lane), Now()};
}

void Trace::End(const Span& span, std::string_view stage, std::string_view item, int64_t part,
                std::string_view result, const CpuTime& spent) {
  constexpr int kLanesOfARank = 10000;
  lanes_[span.rank][span.lane] = false;
  Write(
      fmt::format(R"({{"ph":"X","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},)"
                  R"("args":{{"item":{},"part":{},"result":"{}",)"
                  R"("cpu_seconds":{:.4f},"decoding_seconds":{:.4f},"network_seconds":{:.4f}}}}},)"
                  "\n",
                  stage, span.rank + 1, ((span.rank + 1) * kLanesOfARank) + span.lane,
                  span.start_microseconds, Now() - span.start_microseconds, JsonText(item), part,
                  result, spent.seconds, spent.decoding, spent.networks));
}

void Trace::Flush() {
  for (std::ofstream& file : files_) file.flush();
}

}  // namespace cineloom
