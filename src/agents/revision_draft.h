#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "agents/cutter.h"
#include "agents/editor.h"
#include "timeline/timeline.h"

namespace cineloom {

class Catalogue;

// A clip of an edit that is being revised. Its times are in its film's ticks.
struct DraftClip {
  Clip clip;
  const FilmIndex* film = nullptr;
  // Which of the draft's roots it is, or is a part of.
  size_t root = 0;
  bool may_repeat = false;
  // The user asked to keep it as it is.
  bool spared = false;

  Span span() const { return {clip.start.ticks, clip.end.ticks}; }
  double Seconds() const { return film->Seconds(span().Length()); }
  bool RunsInto(const DraftClip& next) const {
    return film == next.film && clip.end == next.clip.start;
  }
};

// Some footage of one root. It means the same wherever that has moved, and however it was split.
struct RootPart {
  size_t root = 0;
  Span span;
};
using Selection = std::vector<RootPart>;

bool Selects(const Selection& selection, const DraftClip& clip);

// Thrown for a change that the edit or the footage cannot support.
struct RevisionRefused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An edit while it is revised.
class EditDraft {
 public:
  // Throws Error(kBadInput) if the catalogue's films do not hold the timeline's clips.
  EditDraft(const Catalogue& catalogue, const Timeline& timeline);

  std::vector<DraftClip>& clips() { return clips_; }
  const std::vector<DraftClip>& clips() const { return clips_; }
  Dressing& dressing() { return dressing_; }
  const Dressing& dressing() const { return dressing_; }
  Cutter& cutter() { return cutter_; }

  // The clips as they were at first, and then all that were added.
  const std::vector<DraftClip>& roots() const { return roots_; }
  std::span<const DraftClip> first_clips() const { return std::span(roots_).first(first_count_); }

  // Footage that no clip may grow into. Each has the number of its exclusion as its stage_number.
  std::vector<Passage>& left_out() { return left_out_; }
  const std::vector<Passage>& left_out() const { return left_out_; }

  // Makes roots of the clips, with new ids, for the caller to place.
  std::vector<DraftClip> Adopt(const std::vector<Clip>& clips, bool may_repeat);

  // Shows other clips instead. Cuts stay settled, and ids keep their right to repeat.
  void Reset(const Timeline& timeline);

  // Splits clips, so that each is wholly inside the selection or outside it.
  void Isolate(const Selection& selection);

  // A settled cut was there before, or is where the user put it, and so is not to be cleaned.
  void Settle(const FilmIndex& film, int64_t ticks) { settled_.emplace(&film, ticks); }
  bool IsSettled(const FilmIndex& film, int64_t ticks) const {
    return settled_.contains({&film, ticks});
  }

  std::string NewId();
  double Seconds() const;
  Timeline ToTimeline() const;

  // With a passage for each unbroken run of a stage's clips, which also ends where `key` changes.
  Cut ToCut(const std::function<int(const DraftClip&)>& key = {}) const;

  // The transition at the edit's joins, if all that it had at first were alike; else a cut.
  const Transition& usual_transition() const { return usual_transition_; }

  // Gives the joins that are new the usual transition, and moves the texts of clips that have gone.
  void MendJoins();

 private:
  DraftClip Load(const Clip& clip) const;
  void SettleEnds(const std::vector<DraftClip>& clips);

  const Catalogue& catalogue_;
  Cutter cutter_;
  Dressing dressing_;
  std::string cover_fingerprint_;
  std::vector<DraftClip> roots_;
  size_t first_count_;
  std::vector<DraftClip> clips_;
  std::vector<Passage> left_out_;
  std::set<std::pair<const FilmIndex*, int64_t>> settled_;
  std::set<std::string> ids_;
  Transition usual_transition_;
};

// Whether a new passage starts between the two.
inline bool IsJoin(const DraftClip& before, const DraftClip& after) {
  return !before.RunsInto(after) || before.clip.stage != after.clip.stage;
}

}  // namespace cineloom
