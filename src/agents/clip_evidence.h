#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/passage.h"

namespace cineloom {

// Words each clip's evidence: what is in that very clip, and why its passage was chosen.
class ClipEvidence {
 public:
  // `part` lies within one shot.
  std::string For(const Passage& passage, Span part);

 private:
  // The entries that overlap `part`.
  std::vector<int> EntriesIn(const FilmIndex& film, Span part);

  // For each shot of a film, the entries that overlap it.
  std::map<const FilmIndex*, std::vector<std::vector<int>>> entries_;
};

}  // namespace cineloom
