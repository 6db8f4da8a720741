#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cineloom {

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.
struct LedgerClip {
  // Clips that share it are repeats of each other.
  std::string id;
  double seconds = 0;
  // The texts in which tags are looked for.
  std::vector<std::string> captions = {};
  // Further names by which an entry may mean it, such as that of its stage.
  std::vector<std::string> groups = {};

  // Only Cineloom's own constraint types read the rest.
  std::string source = {};
  double source_in_seconds = 0;
  // It is a whole shot, or as the user gave it, or runs on into its neighbour.
  bool may_be_short = false;
  bool may_repeat = false;
  bool cuts_word = false;
};

// All that a ledger knows of a timeline, whatever that one's layout.
struct LedgerView {
  // In playing order.
  std::vector<LedgerClip> clips = {};
  // One for each join. They take no time.
  std::vector<std::string> transitions = {};
  // Of the music.
  std::optional<double> bpm = {};
  double beat_offset_ms = 0;
  // The task's own length, to which duration_tolerance refers.
  std::optional<double> target_seconds = {};
};
// NOLINTEND(readability-redundant-member-init)

}  // namespace cineloom
