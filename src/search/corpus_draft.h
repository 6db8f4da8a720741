#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "search/corpus_manifest.h"
#include "search/corpus_update.h"

namespace cineloom::search {

// The corpus index's manifest, brought into line with the folder. A segment or centres that must be
// made again have no file.
struct Draft {
  Manifest manifest;
  // For each film, 1 if its row tells nothing yet.
  std::vector<int64_t> changed;
  // The series that a changed or removed film used to belong to.
  std::vector<Key> series;
  // 0 if the stored index is right as it is.
  int64_t differs = 0;

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    Manifest::VisitColumns(self.manifest, [&](auto&... columns) {
      visit(columns..., self.changed, self.series, self.differs);
    });
  }
};

// What becomes of a file of the index that was written to after its manifest.
enum class Suspects { kDistrust, kVerify };

// Throws Error(kNewerFormat) for a later release's index.
Draft MakeDraft(const std::filesystem::path& archives, const CorpusRecipe& recipe,
                Suspects suspects);

}  // namespace cineloom::search
