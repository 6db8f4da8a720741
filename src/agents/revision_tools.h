#pragma once

#include <string>
#include <vector>

#include "agents/desk.h"
#include "agents/editor_settings.h"
#include "agents/editor_wishes.h"
#include "agents/revision_draft.h"

namespace cineloom {

// A follow-up's requests for the editor's tools. What it does not speak of stays as it is.
class Redressing {
 public:
  // `settings` are this revision's flags, and `music` is where the edit's music was chosen from.
  // With `on_beat`, the edit has had its cuts on the beat.
  Redressing(const EditDraft& draft, const std::vector<std::string>& operations,
             const EditorSettings& settings, const std::string& music, bool on_beat);

  // Of the cover's card, once this is applied.
  double LeadSeconds() const;

  // What it demands of the cut.
  Rhythm Demands() const;

  void Apply(Desk& desk, EditDraft& draft) const;

 private:
  EditorWishes wishes_;
  // The tools whose old work goes.
  bool new_transitions_ = false;
  bool new_chapters_ = false;
  bool new_summaries_ = false;
};

}  // namespace cineloom
