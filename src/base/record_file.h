#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace cineloom {

// Writes a file of checksummed records, which takes its name only when Publish succeeds.
class RecordWriter {
 public:
  explicit RecordWriter(const std::filesystem::path& path);

  // `record` must not be empty.
  void Add(std::string_view record);
  void Publish();

 private:
  void Write(std::string_view record);
  void Check() const;

  std::filesystem::path path_;
  PendingFile file_;
  std::ofstream stream_;
};

// Reads such a file, a record at a time. Damage, or a missing end, throws Error(kBadInput).
class RecordReader {
 public:
  // `offset` is 0, or an earlier value of offset().
  explicit RecordReader(const std::filesystem::path& path, int64_t offset = 0)
      : path_(path), file_(path), offset_(offset) {}

  // Where the next record starts.
  int64_t offset() const { return offset_; }

  // Nothing at the end.
  std::optional<std::string> Next();

 private:
  std::filesystem::path path_;
  InputFile file_;
  int64_t offset_;
};

// Whether `path` is a record file with nothing damaged or missing.
bool IsWholeRecordFile(const std::filesystem::path& path);

}  // namespace cineloom
