#pragma once

#include <string>
#include <vector>

#include "agents/revision_draft.h"

namespace cineloom {

// Trims or widens the selected clips, or else all that are not spared, so that they take `length`
// together. Evidence goes last, and the new cuts are clean. Returns warnings.
std::vector<std::string> ResizeDraft(EditDraft& draft, const Selection* selection,
                                     const Length& length);

// Moves the cuts that a revision has made out of speech, and away from flashes.
void CleanDraft(EditDraft& draft);

}  // namespace cineloom
