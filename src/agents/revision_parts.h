#pragma once

#include <string>
#include <vector>

#include "agents/desk.h"
#include "agents/revision_draft.h"
#include "agents/revision_words.h"

namespace cineloom {

// Finds the parts of an edit that a follow-up speaks of. Numbers and times are those of the edit as
// the user saw it, whatever earlier clauses have done to it.
class PartFinder {
 public:
  PartFinder(Desk& desk, EditDraft& draft) : desk_(desk), draft_(draft) {}

  // A selection for each thing that `words` name, in their order. A number without a noun takes
  // that of `partner`. Throws RevisionRefused if the edit has no such part.
  std::vector<Selection> Find(const std::string& words, const std::string& partner = "");

  // Whether the words could only mean a part of the edit, and not new footage.
  bool CountsInEdit(const std::string& words) const;

  // What "it" means from now on.
  void Remember(Selection selection) { latest_ = std::move(selection); }

 private:
  std::vector<Selection> Units(const std::string& unit) const;
  std::vector<Selection> FilmShots(const Phrasing& place) const;
  std::vector<Selection> Count(const Phrasing& place, const std::string& unit) const;
  Selection Timed(const Phrasing& place);
  Selection Beside(const Phrasing& place);
  Selection Describe(const std::string& words);
  Selection StagesNamed(const std::string& words) const;
  Selection Search(const std::string& words);

  Desk& desk_;
  EditDraft& draft_;
  Selection latest_;
};

Selection JoinSelections(const std::vector<Selection>& selections);

}  // namespace cineloom
