#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "memory/corpus.h"

namespace cineloom {

// Changes when an archive is written again, but not when it is moved.
struct ArchiveStamp {
  int64_t bytes = -1;
  int64_t modified = 0;

  bool operator==(const ArchiveStamp&) const = default;
};

// Costs one stat. A file that is not there has the default.
ArchiveStamp StampOfFile(const std::filesystem::path& path);

// The archives in one folder, as they are when this is made. A film's id is its archive's name.
class ArchiveCorpus : public Corpus {
 public:
  explicit ArchiveCorpus(std::filesystem::path folder);

  std::vector<std::string> FilmIds() const override { return ids_; }
  std::shared_ptr<const Memory> Recall(const std::string& film_id) const override;
  std::vector<int64_t> FrameTicks(const std::string& film_id) const override;
  std::vector<std::pair<int64_t, int64_t>> SpeechTicks(const std::string& film_id) const override;

  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<std::string>& ids() const { return ids_; }
  // For each id, as at the first call.
  const std::vector<ArchiveStamp>& Stamps() const;

  // Changes when an archive is added, removed or made again. It opens none of them.
  std::string Key() const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> ids_;
  mutable std::once_flag stamped_;
  mutable std::vector<ArchiveStamp> stamps_;
};

// Throws Error(kBadInput) unless the parts of a memory that was read from `archive` fit together.
// Other programs can write to archives, and the rest of the code takes this for granted.
void CheckMemory(const Memory& memory, const std::filesystem::path& archive);

}  // namespace cineloom
