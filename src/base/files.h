#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// A path as valid UTF-8, for messages and ids: other bytes and control characters become %XX.
std::string Printable(const std::filesystem::path& path);

// The text of an errno value.
std::string SystemErrorText(int code);

// A regular file, open for reading. Failures throw Error(kBadInput).
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  int64_t size() const { return size_; }

  // Returns fewer bytes only at the end of the file.
  std::string Read(int64_t offset, int64_t count) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  int64_t size_ = 0;
};

// Reads a whole file; one larger than `max_bytes` is refused unread.
std::string ReadFile(const std::filesystem::path& path, int64_t max_bytes = int64_t{1} << 30);

// Unlike std::filesystem's, these never throw: what cannot be reached does not exist.
bool FileExists(const std::filesystem::path& path);
bool IsFolder(const std::filesystem::path& path);

// Removes a file or a whole folder, if it is there.
void RemoveTree(const std::filesystem::path& path);

// The entries of a folder, sorted by name.
std::vector<std::filesystem::path> ListFolder(const std::filesystem::path& folder);

// Makes a folder and its parents, if they are missing.
void MakeFolders(const std::filesystem::path& folder);

// A file that takes its final name only once it is whole, so that a crash leaves the old content or
// the new and never a mix. Write to path(), close it, then call Publish; otherwise it is removed.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return temporary_; }
  void Publish();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

// Replaces `path` with `bytes` through a PendingFile.
void PublishFile(const std::filesystem::path& path, std::string_view bytes);

// Removes the pending files that killed processes left in `folder`.
void RemovePendingFiles(const std::filesystem::path& folder);

}  // namespace cineloom
