#include "perceive/lettering.h"

#include <algorithm>
#include <array>

namespace cineloom {
namespace {

// Of a row's height. The edge of the patch must not touch the letters.
constexpr float kPatchMargin = 0.15F;
// The detector often leaves out dots at the ends. Without background, more room does no harm.
constexpr float kLiftedReach = 1;
constexpr float kPlainReach = 0.4F;
constexpr int kLeastContrast = 70;
constexpr int kDarkGround = 60;

Box Lengthen(const Box& row, float heights) {
  const float reach = heights * row.height;
  return {row.x - reach, row.y, row.width + 2 * reach, row.height};
}

// For each pixel, the brightest level at which a path leads to it from the edge. Letters are walled
// in by their outline or by darker ground, so this is the picture without them.
std::vector<uint8_t> Background(const Plane& patch) {
  std::vector<uint8_t> levels(size_t{1} * patch.width * patch.height);
  std::vector<bool> reached(levels.size());
  std::array<std::vector<int>, 256> pending;
  const auto reach = [&](int x, int y, int level) {
    if (x < 0 || y < 0 || x >= patch.width || y >= patch.height) return;
    const int index = y * patch.width + x;
    if (reached[index]) return;
    reached[index] = true;
    levels[index] = static_cast<uint8_t>(std::min<int>(patch.Row(y)[x], level));
    pending[levels[index]].push_back(index);
  };
  for (int x = 0; x < patch.width; ++x) {
    reach(x, 0, 255);
    reach(x, patch.height - 1, 255);
  }
  for (int y = 0; y < patch.height; ++y) {
    reach(0, y, 255);
    reach(patch.width - 1, y, 255);
  }
  for (int level = 255; level >= 0; --level) {
    while (!pending[level].empty()) {
      const int x = pending[level].back() % patch.width;
      const int y = pending[level].back() / patch.width;
      pending[level].pop_back();
      reach(x - 1, y, level);
      reach(x + 1, y, level);
      reach(x, y - 1, level);
      reach(x, y + 1, level);
    }
  }
  return levels;
}

// Draws the row's lettering on black, at its own place in `sheet`. Draws nothing, and returns
// false, unless the letters stand on dark ground: without an outline they would melt into a bright
// one.
bool Lift(const Plane& luma, const Box& row, std::span<uint8_t> sheet) {
  const float margin = row.height * kPatchMargin;
  const auto within = [](float place, int most) {
    return std::clamp(static_cast<int>(place), 0, most);
  };
  const int left = within(row.x - margin, luma.width - 1);
  const int top = within(row.y - margin, luma.height - 1);
  const Plane patch{luma.Row(top) + left, luma.stride,
                    std::max(within(row.x + row.width + margin, luma.width) - left, 1),
                    std::max(within(row.y + row.height + margin, luma.height) - top, 1)};
  const std::vector<uint8_t> background = Background(patch);
  const auto lifted = [&](int x, int y) {
    return patch.Row(y)[x] - background[y * patch.width + x];
  };

  int letters = 0;
  int on_dark = 0;
  for (int y = 0; y < patch.height; ++y) {
    for (int x = 0; x < patch.width; ++x) {
      if (lifted(x, y) < kLeastContrast) continue;
      ++letters;
      on_dark += background[y * patch.width + x] < kDarkGround ? 1 : 0;
    }
  }
  if (5 * on_dark <= 4 * letters) return false;
  for (int y = 0; y < patch.height; ++y) {
    for (int x = 0; x < patch.width; ++x) {
      uint8_t& pixel = sheet[(top + y) * luma.width + left + x];
      pixel = std::max(pixel, static_cast<uint8_t>(lifted(x, y)));
    }
  }
  return true;
}

}  // namespace

std::vector<Reading> ReadLettering(const TextRecognizer& recognizer, const YuvPlanes& picture,
                                   std::span<const Box> rows) {
  if (rows.empty()) return {};
  const Plane& luma = picture.luma;
  std::vector<uint8_t> sheet(size_t{1} * luma.width * luma.height);
  std::vector<bool> is_lifted;
  std::vector<Box> lifted_rows;
  std::vector<Box> plain_rows;
  for (const Box& row : rows) {
    const Box wide = Lengthen(row, kLiftedReach);
    is_lifted.push_back(Lift(luma, wide, sheet));
    if (is_lifted.back()) {
      lifted_rows.push_back(wide);
    } else {
      plain_rows.push_back(Lengthen(row, kPlainReach));
    }
  }
  constexpr uint8_t kNoColour = 128;
  const Plane grey{&kNoColour, 1, 1, 1};
  const YuvPlanes on_black{{sheet.data(), luma.width, luma.width, luma.height}, grey, grey};
  const std::vector<Reading> lifted = recognizer.Read(on_black, lifted_rows);
  const std::vector<Reading> plain = recognizer.Read(picture, plain_rows);

  std::vector<Reading> readings;
  readings.reserve(rows.size());
  auto next_lifted = lifted.begin();
  auto next_plain = plain.begin();
  for (const bool which : is_lifted) readings.push_back(which ? *next_lifted++ : *next_plain++);
  return readings;
}

}  // namespace cineloom
