#include "made_up_film.h"

#include <algorithm>
#include <cmath>

namespace cineloom {
namespace {

// In [-1, 1].
double Random(uint32_t seed, int x, int y) {
  uint64_t bits = uint64_t{seed} << 32;
  for (const int word : {x, y, 0}) {
    bits = (bits + static_cast<uint32_t>(word) + 1) * 0x9e3779b97f4a7c15;
    bits ^= bits >> 31;
  }
  return static_cast<double>(bits % 2001) / 1000 - 1;
}

// Random at whole coordinates and smooth between them.
double Hills(uint32_t seed, double x, double y) {
  const auto left = static_cast<int>(std::floor(x));
  const auto top = static_cast<int>(std::floor(y));
  const auto row = [&](int at) {
    return std::lerp(Random(seed, left, at), Random(seed, left + 1, at), x - left);
  };
  return std::lerp(row(top), row(top + 1), y - top);
}

uint8_t Level(double value) { return static_cast<uint8_t>(std::clamp(value + 0.5, 0.0, 255.0)); }

}  // namespace

Signature MadeUpView(uint32_t scene, double x) {
  Signature view = Plain(0, Level(128 + 10 * Random(scene, 0, -1)));
  for (int row = 0; row < Signature::kHeight; ++row) {
    for (int column = 0; column < Signature::kWidth; ++column) {
      view.luma[row * Signature::kWidth + column] =
          Level(110 + 55 * Hills(2 * scene, (x + column) / 9, row / 9.0) +
                35 * Hills(2 * scene + 1, (x + column) / 2, row / 2.0));
    }
  }
  return view;
}

Frames Pan(uint32_t scene, int count, double speed) {
  Frames frames(count);
  for (int i = 0; i < count; ++i) frames[i] = MadeUpView(scene, i * speed);
  return frames;
}

Signature Plain(uint8_t luma, uint8_t blue, uint8_t red) {
  Signature plain;
  plain.luma.fill(luma);
  plain.blue.fill(blue);
  plain.red.fill(red);
  return plain;
}

Signature Mix(const Signature& a, const Signature& b, double share) {
  const auto mix = [share](double x, double y) { return Level(x + share * (y - x)); };
  Signature mixed;
  std::ranges::transform(a.luma, b.luma, mixed.luma.begin(), mix);
  std::ranges::transform(a.blue, b.blue, mixed.blue.begin(), mix);
  std::ranges::transform(a.red, b.red, mixed.red.begin(), mix);
  return mixed;
}

Frames Join(const std::vector<Frames>& parts) {
  Frames joined;
  for (const Frames& part : parts) joined.insert(joined.end(), part.begin(), part.end());
  return joined;
}

Frames CrossFade(Frames a, const Frames& b, int overlap) {
  for (int i = 0; i < overlap; ++i) {
    Signature& frame = a[a.size() - overlap + i];
    frame = Mix(frame, b[i], (i + 1.0) / (overlap + 1));
  }
  a.insert(a.end(), b.begin() + overlap, b.end());
  return a;
}

Frames Repeat(const Frames& frames, int times) {
  Frames repeated;
  for (const Signature& frame : frames) repeated.insert(repeated.end(), times, frame);
  return repeated;
}

Frames AddGrain(Frames frames, int amplitude) {
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    int place = 0;
    for (uint8_t& cell : frames[frame].luma) {
      cell = Level(cell + amplitude * Random(999, frame, place++));
    }
  }
  return frames;
}

}  // namespace cineloom
