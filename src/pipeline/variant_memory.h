#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/phase.h"

// The archives of a variant, which are derived from the full method's and so need no film.

namespace cineloom {

struct MethodVariant;

// Those of the full method, for a variant that has no memory of its own.
std::filesystem::path VariantArchives(const std::filesystem::path& archives,
                                      const MethodVariant& variant);

// Writes the variant's archive with an extractive narrative, unless it is there and of the same
// evidence. The outcome's model is the one that told the full method's archive.
Outcome RunDerive(const DeriveUnit& unit);

// Derives an archive from each in `archives`, and removes those whose source has gone.
class DerivePhase : public Phase {
 public:
  DerivePhase(const std::filesystem::path& archives, const MethodVariant& variant);

  std::optional<Unit> Take() override;

  // Whether a language model told the archive that this item was derived from.
  bool WasTold(int index) const { return told_[index]; }

 private:
  DerivePhase(const std::filesystem::path& archives, const MethodVariant& variant,
              const std::vector<std::string>& ids);

  double ShareOf(const Unit& /*unit*/) const override { return 1; }
  void Continue(const Unit& unit, const Outcome& outcome) override;

  DeriveUnit common_;
  std::vector<bool> told_;
  int next_ = 0;
};

}  // namespace cineloom
