#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "render/lettering.h"
#include "render/schedule.h"

namespace cineloom {

// Finds the cover: of some frames that show the edit's main character, or else of any, the one that
// is sharpest and best lit.
class CoverMaker {
 public:
  CoverMaker(const Timeline& timeline, const Sources& sources, const Schedule& schedule);

  // Looks at a frame of the video, without text, if it is a candidate. That saves decoding it.
  void Watch(const AVFrame& picture, int64_t frame);

  // The best picture with the title. Decodes the candidates that were not watched.
  FramePtr Make(Typesetter& typesetter);

 private:
  // In shares of the film's picture.
  struct Region {
    double x = 0.2;
    double y = 0.2;
    double width = 0.6;
    double height = 0.6;
  };
  struct CoverCandidate {
    const Memory* source = nullptr;
    int64_t ticks = 0;
    // Of the video; -1 if it is not in it.
    int64_t frame = -1;
    // What is known for it before it is seen.
    double promise = 1;
    std::optional<Region> face;
    bool seen = false;
  };

  std::optional<CoverCandidate> CandidateAt(size_t clip, int64_t frame) const;
  void AddFaces();
  void AddSpread();
  Region OnCanvas(const CoverCandidate& candidate) const;
  void Judge(CoverCandidate& candidate, const AVFrame& picture);

  const Dressing& dressing_;
  const Schedule& schedule_;
  // Ordered by frame.
  std::vector<CoverCandidate> candidates_;
  CoverCandidate best_;
  double best_score_ = -1;
  FramePtr best_picture_;
};

}  // namespace cineloom
