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

// Replaces `path` in one step. `jpeg_of` gives the picture of each of the memory's key frames, in
// order, so that they are never all held at once.
void WriteArchive(const std::filesystem::path& path, const Memory& memory,
                  const std::function<std::string(int key_frame)>& jpeg_of);

// Throws Error(kNewerFormat) for a later release's archive, and Error(kBadInput) for a damaged one.
class ArchiveReader {
 public:
  using Fields = std::initializer_list<int>;

  explicit ArchiveReader(const std::filesystem::path& path);
  ~ArchiveReader();

  int format_version() const;

  // `fields` are field numbers of Memory.
  Memory ReadOnly(Fields fields) const;
  Memory ReadAllBut(Fields fields) const;
  Memory ReadAll() const;
  // `fields` are field numbers of Observed.
  Observed ReadObserved(Fields fields) const;

  std::string ReadJpeg(int key_frame) const;

  // Reads everything, pictures too, and so checks every checksum.
  void Verify() const;

 private:
  struct State;

  Memory Read(Fields fields, bool wanted) const;

  std::unique_ptr<State> state_;
};

}  // namespace cineloom
