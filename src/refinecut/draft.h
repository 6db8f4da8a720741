#pragma once

#include <vector>

#include "refinecut/demands.h"

// What the search varies, and how a timeline's lengths follow from it.

namespace cineloom::refinecut {

// In place of a clip. Each use is a new placeholder, so it never repeats.
inline constexpr int kPlaceholder = -1;

struct Slot {
  int clip = 0;
  // The most that it may last, beside its clip's own length.
  double limit_seconds = kEndless;
  // Whether the cut that ends it moves back to a beat.
  bool snaps = true;
};

// Its lengths never rise under a trend, so a timeline that decelerates is drafted backwards.
struct Draft {
  std::vector<Slot> slots;
  // The length aimed at, as far as the demands allow it.
  double aim_seconds = 0;
  double bpm = 0;
  // How long after the first cut a beat falls.
  double phase_seconds = 0;
};

// What the search may resort to.
struct Licence {
  // A shorter clip may still appear whole.
  double shortest_seconds = 1;
  // Cuts may lie anywhere within the tolerance of their beat.
  bool beside_beats = false;
  bool placeholders = false;
};

// Gives a draft its lengths, which keep the trend and stay within the clips, and tells how far it
// then is from the other demands.
class Fitter {
 public:
  Fitter(const Demands& demands, const Licence& licence);

  // 0 if the draft passes. Each thing that is wrong adds about 1.
  double Fit(const Draft& draft);

  // Of the last draft.
  const std::vector<double>& lengths() const { return lengths_; }

 private:
  double SecondsOf(int clip) const;
  double Pour(const Draft& draft, double level);
  double BeatPenalty(const Draft& draft) const;
  double LengthPenalty(const Draft& draft, Range total) const;
  double ClipPenalty(const Draft& draft);

  const Demands& demands_;
  Licence licence_;
  std::vector<double> lengths_;
  // By clip.
  std::vector<int> uses_;
  std::vector<double> last_ends_;
};

}  // namespace cineloom::refinecut
