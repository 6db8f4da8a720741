#pragma once

#include <filesystem>

#include "base/checkpoint.h"
#include "base/team.h"
#include "pipeline/phase.h"

namespace cineloom {

// Every member of the team runs it with the same unit, and gets the same outcome.
Outcome RunCorpusIndex(const CorpusIndexUnit& unit, const Team& team, const Checkpoint& checkpoint);

// Brings the index of a whole folder of archives up to date, in one unit.
class CorpusIndexPhase : public Phase {
 public:
  CorpusIndexPhase(const std::filesystem::path& archives, const Toolkit& toolkit);

  // It costs a stat for each archive.
  bool IsNeeded() const;

  std::optional<Unit> Take() override;

 private:
  double ShareOf(const Unit& /*unit*/) const override { return 1; }
  void Continue(const Unit& unit, const Outcome& outcome) override;

  Unit unit_;
  bool taken_ = false;
};

}  // namespace cineloom
