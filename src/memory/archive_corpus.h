#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "memory/corpus.h"

namespace cineloom {

// The archives in one folder, as they are when this is made. A film's id is its archive's name.
class ArchiveCorpus : public Corpus {
 public:
  explicit ArchiveCorpus(std::filesystem::path folder);

  std::vector<std::string> FilmIds() const override { return ids_; }
  std::shared_ptr<const Memory> Recall(const std::string& film_id) const override;
  std::vector<int64_t> FrameTicks(const std::string& film_id) const override;
  std::vector<std::pair<int64_t, int64_t>> SpeechTicks(const std::string& film_id) const override;

  // Changes when an archive is added, removed or made again. It opens none of them.
  std::string Key() const;

 private:
  std::filesystem::path folder_;
  std::vector<std::string> ids_;
};

// Throws Error(kBadInput) unless the parts of a memory that was read from `archive` fit together.
// Other programs can write to archives, and the rest of the code takes this for granted.
void CheckMemory(const Memory& memory, const std::filesystem::path& archive);

}  // namespace cineloom
