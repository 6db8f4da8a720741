#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/checkpoint.h"

namespace cineloom {

class Catalogue;
class EditUnit;
class Outcome;

// The units that turn an instruction into a video. One of these serves a rank's threads for one
// job, so that the corpus is indexed once. A failure is written to result.json and thrown on.
class EditUnits {
 public:
  EditUnits();
  ~EditUnits();

  // Gives `edited` if nothing is left to do, and otherwise `needs_render`.
  Outcome RunPlan(const EditUnit& unit);

  static Outcome RunRender(const EditUnit& unit, const Checkpoint& checkpoint);

 private:
  void OpenCorpus(const EditUnit& unit);

  std::mutex mutex_;
  std::unique_ptr<const Catalogue> catalogue_;
  std::string corpus_key_;
};

}  // namespace cineloom
