#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "base/checkpoint.h"
#include "llm/client.h"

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

  // Gives `edited` if nothing is left to do, and otherwise `needs_render`; for an estimate,
  // `estimated`. Only a unit with a language model uses `purse`.
  Outcome RunPlan(const EditUnit& unit, const Purse& purse);

  static Outcome RunRender(const EditUnit& unit, const Checkpoint& checkpoint);

 private:
  struct OpenArchives {
    std::string folder;
    std::string key;
    std::shared_ptr<const Catalogue> catalogue;
  };

  // Keeps the last, since a job finishes with one folder of archives before it turns to another.
  OpenArchives OpenCorpus(const EditUnit& unit);

  std::mutex mutex_;
  OpenArchives open_;
};

}  // namespace cineloom
