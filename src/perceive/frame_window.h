#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compute/texture.h"
#include "perceive/signature.h"

namespace cineloom {

// What is measured on every frame, in 8-bit levels.
struct FrameMeasures {
  // The mean luma.
  double brightness = 0;
  // The mean absolute deviation of luma from its median.
  double contrast = 0;
  // The mean square of the luma steps between adjacent cells.
  double detail = 0;
  // The sums behind `detail`.
  RegionSums region_steps{};
  // The Distance from the frame before; 0 for the film's first.
  double change = 0;
  // The frame is lit by a flash, or is briefly blank. Known only once that has ended.
  bool flash = false;

  // One plain colour, give or take noise and small print.
  bool IsBlank() const { return contrast <= 2.5; }
};

// The latest frames of a film, by frame number, and the ways of comparing them. Every frame passed
// to a method must lie in [begin(), end()). Use it from one thread at a time.
class FrameWindow {
 public:
  // How far from the frame under study, either way, the finders may look.
  static constexpr double kReachSeconds = 4;

  // Holds at least kReachSeconds before and after one frame.
  explicit FrameWindow(double frames_per_second);

  // How many frames last about `seconds`, but no fewer than `least`.
  int Frames(double seconds, int least = 1) const;
  // kReachSeconds in frames.
  int reach() const { return Frames(kReachSeconds, 8); }

  // Drops the oldest frame if the window is full.
  void Push(const Signature& signature);

  void MarkFlash(int64_t frame) { slots_[Place(frame)].measures.flash = true; }

  int64_t begin() const;
  int64_t end() const { return end_; }
  bool Holds(int64_t frame) const { return begin() <= frame && frame < end_; }

  const Signature& signature(int64_t frame) const { return At(frame).signature; }
  const FrameMeasures& operator[](int64_t frame) const { return At(frame).measures; }

  // The mean absolute difference of luma plus that of chroma. Cheap, and fooled by motion and
  // light.
  double Distance(int64_t a, int64_t b) const;

  // How far, on average, the levels of one frame must move to give the histograms of the other.
  // Blind to motion within the frame.
  double ToneDistance(int64_t a, int64_t b) const;

  // The correlation of luma, cell by cell: near 1 for a still picture under other light.
  double Correlation(int64_t a, int64_t b) const;

  // How the luma of `frame` relates to mixtures of the luma of `a` and `b`.
  struct Mixture {
    // The share of `b` in the nearest mixture.
    double share = 0;
    // The squared distance from that mixture, relative to that between `a` and `b`.
    double residue = 0;
  };
  Mixture Unmix(int64_t a, int64_t frame, int64_t b) const;

  // The share of the two frames' patterns that the other frame lacks, allowing for motion and
  // light: 0 for the same picture, about 0.9 for unrelated ones. By far the dearest.
  double Mismatch(int64_t a, int64_t b) const;

  // The Mismatch of `frame` and the one before, remembered.
  double StepMismatch(int64_t frame) const;

 private:
  struct Slot {
    Signature signature;
    FrameMeasures measures;
    // Made when first needed, which for most frames is never.
    mutable std::optional<Texture> texture;
    mutable std::optional<double> step_mismatch;
  };

  size_t Place(int64_t frame) const;
  const Slot& At(int64_t frame) const { return slots_[Place(frame)]; }
  const Texture& TextureAt(int64_t frame) const;

  double frames_per_second_;
  std::vector<Slot> slots_;
  int64_t end_ = 0;
  // Of the newest frame's luma.
  int median_ = 0;
};

}  // namespace cineloom
