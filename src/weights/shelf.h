#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "weights/manifest.h"

namespace cineloom {

struct Finding {
  // Set if the model can be used.
  std::optional<Model> model;
  // Whether its files have the manifest's checksums, and not only their names.
  bool verified = false;
  // One for each file that has the right name but cannot be used.
  std::vector<std::string> faults;
};

// Where weights are looked for: the user's folders in their order, or else the cache.
class Shelf {
 public:
  explicit Shelf(std::vector<std::filesystem::path> folders);

  // Throws Error(kUsage) if one of the user's folders is not there.
  void CheckFolders() const;

  Finding Find(const KnownModel& known) const;

  // Where fetched files go; empty if there is no such place.
  std::filesystem::path Destination() const;

 private:
  std::vector<std::filesystem::path> folders_;
  bool is_cache_;
};

}  // namespace cineloom
