#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

// A film's memory as one HDF5 file; docs/archive.md gives the format. Safe to use from several
// threads.

namespace cineloom {

class Memory;
class Observed;

// Raise it only when an older release would misread the file, and keep reading the older versions.
inline constexpr int kArchiveFormatVersion = 1;

inline constexpr std::string_view kArchiveExtension = ".h5";

std::filesystem::path ArchivePath(const std::filesystem::path& folder, std::string_view film_id);

// A reader that finds the archive damaged leaves this file, so that the next analysis does not take
// the archive on trust.
std::filesystem::path DamageMarkOf(const std::filesystem::path& archive);

// Replaces `path` in one step. `jpeg_of` gives the picture of each of the memory's key frames, in
// order, so that they are never all held at once.
void WriteArchive(const std::filesystem::path& path, const Memory& memory,
                  const std::function<std::string(int key_frame)>& jpeg_of);

// Throws Error(kNewerFormat) for a later release's archive, and Error(kBadInput) for a damaged one.
class ArchiveReader {
 public:
  using Fields = std::initializer_list<int>;

  // When the seal is checked. ReadAll always checks it, since what it gives may be written again.
  enum class Check { kLater, kFirst };

  explicit ArchiveReader(const std::filesystem::path& path, Check check = Check::kLater);
  ~ArchiveReader();

  int format_version() const;

  // False for an older release's archive, and for one that another program has changed.
  bool HasSeal() const;

  // `fields` are field numbers of Memory.
  Memory ReadOnly(Fields fields) const;
  Memory ReadAllBut(Fields fields) const;
  Memory ReadAll() const;
  // `fields` are field numbers of Observed.
  Observed ReadObserved(Fields fields) const;

  std::string ReadJpeg(int key_frame) const;

  // Reads everything, pictures too, and so checks every checksum. Gives what ReadAll does.
  Memory Verify() const;

 private:
  struct State;

  Memory Read(Fields fields, bool wanted) const;
  void CheckSeal() const;

  std::unique_ptr<State> state_;
};

}  // namespace cineloom
