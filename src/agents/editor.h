#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "agents/clip_evidence.h"
#include "agents/cutter.h"
#include "agents/desk.h"
#include "agents/film_choice.h"
#include "timeline/ledger.h"

namespace cineloom {

// Passages in playing order, and the timeline that shows them.
struct Cut {
  std::vector<Passage> passages;
  Timeline timeline;
  // For each clip, the index of its passage.
  std::vector<size_t> passage_of_clip;
};

// Makes a cut of the agreed footage, and proposes others that mend what the ledger finds.
class Editor {
 public:
  Editor(Desk& desk, const Brief& brief, const AllowedFilms& allowed,
         std::vector<Passage> excluded);

  // Orders the passages, takes out repeats, and fits them to the brief's lengths.
  Cut FirstCut(std::vector<Passage> passages);

  // Nothing if it knows no way to mend that entry. Clips that stay keep their ids.
  std::optional<Cut> Mend(const LedgerEntry& entry, const Cut& cut);

  // The cut made that much longer; nothing if the brief asks for no length.
  std::optional<Cut> Lengthen(const Cut& cut, double seconds);

  Cutter& cutter() { return cutter_; }
  // On frame boundaries.
  const std::vector<Passage>& excluded() const { return excluded_; }

 private:
  void Order(std::vector<Passage>& passages) const;
  // Fits the passages that share a key to their own length, which then stays.
  void FitGroups(const std::function<std::string(const Passage&)>& key_of,
                 const std::function<Length(const Passage&)>& length_of,
                 std::vector<Passage>& passages);
  void FitPace(std::vector<Passage>& passages);
  Cut MakeCut(std::vector<Passage> passages);

  Desk& desk_;
  const Brief& brief_;
  const AllowedFilms& allowed_;
  Cutter cutter_;
  std::vector<Passage> excluded_;
  ClipEvidence evidence_;
  // By passage and shot.
  std::map<std::pair<int, int>, size_t> clip_numbers_;
};

}  // namespace cineloom
