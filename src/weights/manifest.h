#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schema/toolkit.pb.h"

namespace cineloom {

struct WeightFile {
  // In the cache or in a folder.
  std::string name;
  // All empty if the hub does not have it.
  std::string repo;
  std::string revision;
  std::string hub_path;
  // Empty if it is known by its name alone.
  std::string sha256;
  int64_t size = 0;
};

// An entry of models/manifest.yaml.
struct KnownModel {
  const std::string& name() const { return model.name(); }
  bool OnHub() const { return !files.front().repo.empty(); }

  // All but its paths and digest.
  Model model;
  std::string role;
  std::string licence;
  // The weights, then any companion.
  std::vector<WeightFile> files;
  // Whether a folder may hold a local conversion in its place.
  bool own_copies = false;
};

const std::vector<KnownModel>& Manifest();

// By its name or its file's, in any case. Throws Error(kUsage), listing the names, if there is
// none.
const KnownModel& ModelNamed(const std::string& name);

}  // namespace cineloom
