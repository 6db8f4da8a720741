#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agents/editor.h"
#include "agents/editor_wishes.h"

namespace cineloom {

// Puts into the brief what the wishes demand of the cut, so that the ledger holds it: transitions,
// tempo, beats, and time for the cover's card. What the brief has of these goes into the wishes.
void Reconcile(EditorWishes& wishes, Brief& brief);

// Applies the tools that the wishes call for. After each that changes the cut, it calls `propose`
// with the cut and what was done.
void DressCut(Desk& desk, Editor& editor, const EditorWishes& wishes, Cut cut,
              const std::function<void(const Cut&, const std::string&)>& propose);

}  // namespace cineloom
