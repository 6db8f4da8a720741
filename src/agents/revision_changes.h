#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/revision_ledger.h"
#include "agents/revision_parts.h"
#include "agents/revision_reader.h"

namespace cineloom {

// Makes a follow-up's changes to the footage. Each throws RevisionRefused if it cannot be made.
class DraftChanger {
 public:
  // New footage comes from the sources of `instruction`.
  DraftChanger(Desk& desk, EditDraft& draft, StandingDemands& demands,
               const Instruction& instruction)
      : desk_(desk),
        draft_(draft),
        demands_(demands),
        instruction_(instruction),
        finder_(desk, draft) {}

  // What to keep comes first and lengths last, and the others in their order. A stated length is
  // the video's, of which the cover's card takes `lead_seconds`.
  void Make(std::vector<AskedChange> changes, double lead_seconds);

  // Changes that are to the dressing, and so wait for the editor's tools.
  void Finish(const std::vector<AskedChange>& changes);

 private:
  using Clips = std::vector<DraftClip>;

  void MakeOne(const AskedChange& change);
  std::vector<Selection> Pick(const std::string& words, const std::string& partner = "");
  std::optional<Selection> PickIfShown(const std::string& words);
  // Removes the clips, and gives them in their order. `place` gets where the first was.
  Clips Take(const Selection& selection, size_t* place = nullptr);
  void Put(const AskedChange& change, const Clips& clips, size_t otherwise);
  Clips Ground(const std::string& words);
  void LeaveOut(const Clips& gone, const AskedChange& change);

  void Drop(const AskedChange& change);
  void Spare(const AskedChange& change);
  void Move(const AskedChange& change);
  void Swap(const AskedChange& change);
  void Replace(const AskedChange& change);
  void Repeat(const AskedChange& change);
  void Reorder(const AskedChange& change);
  void Resize(const AskedChange& change, const Selection* selection, double lead_seconds);

  void Say(const AskedChange& change, const std::string& what, const Clips& clips);

  Desk& desk_;
  EditDraft& draft_;
  StandingDemands& demands_;
  const Instruction& instruction_;
  PartFinder finder_;
};

}  // namespace cineloom
