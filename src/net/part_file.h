#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace cineloom {

// What has come so far of a download: TARGET.part, which outlives the process unless it is empty.
// Only one process at a time holds it. Failures throw Error(kSystem).
class PartFile {
 public:
  // Waits while another process holds it.
  explicit PartFile(std::filesystem::path target);
  PartFile(const PartFile&) = delete;
  PartFile& operator=(const PartFile&) = delete;
  ~PartFile();

  const std::filesystem::path& path() const { return path_; }
  int64_t size() const { return size_; }
  double waited_seconds() const { return waited_seconds_; }

  void Append(std::string_view bytes);
  void Clear();
  // Gives it the target's name.
  void Publish();

 private:
  bool TryToHold();
  [[noreturn]] void Fail(int code) const;

  std::filesystem::path target_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  int64_t size_ = 0;
  double waited_seconds_ = 0;
  bool shared_ = true;
};

}  // namespace cineloom
