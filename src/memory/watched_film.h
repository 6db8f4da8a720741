#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "perceive/signature.h"
#include "schema/watch.pb.h"

namespace cineloom {

// The files of all of a film's watch units, read as one. It holds no picture or signature itself,
// so a long film needs little more memory than a short one.
class WatchedFilm {
 public:
  struct StillPlace {
    int64_t ticks = 0;
    int file = 0;
    int64_t offset = 0;
  };

  // `files` are in the film's order. What their senses found is added to `observed`.
  WatchedFilm(std::vector<std::filesystem::path> files, Observed& observed);

  const std::vector<int64_t>& frame_ticks() const { return frame_ticks_; }
  // In the film's order.
  const std::vector<StillPlace>& stills() const { return stills_; }
  const Margins& bars() const { return bars_; }
  int64_t damaged() const { return damaged_; }

  // Gives each frame's time and its signature, without the bars.
  void ReadSignatures(const std::function<void(int64_t ticks, const Signature&)>& take,
                      const Checkpoint& checkpoint) const;

  std::string ReadJpeg(const StillPlace& place) const;

 private:
  std::vector<std::filesystem::path> files_;
  std::vector<int64_t> frame_ticks_;
  std::vector<StillPlace> stills_;
  Margins bars_;
  int64_t damaged_ = 0;
};

}  // namespace cineloom
