#pragma once

#include <vector>

#include "weights/manifest.h"
#include "weights/profiles.h"
#include "weights/toolkit.h"

namespace cineloom {

// A role that a request wants filled.
struct Wish {
  const ModelRole* role = nullptr;
  // In order of preference.
  std::vector<const KnownModel*> models;
  // Whether it was asked for by name, so that the job must not go on without it.
  bool required = false;
  // Whether it is taken only if it is there already, and otherwise not missed.
  bool if_present = false;
};

// In the order of ModelRoles. Throws Error(kUsage) for an unknown profile or model.
std::vector<Wish> WishesOf(const ToolkitRequest& request);

}  // namespace cineloom
