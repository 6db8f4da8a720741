#include "perceive/bars.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// How many of `count` lines are dark, from the first on.
template <typename IsDark>
int DarkRun(int count, const IsDark& is_dark) {
  int run = 0;
  while (run < count && is_dark(run)) ++run;
  return run;
}

// Resamples the part of a grid of cells that lies inside `bars` to the whole grid, bilinearly.
void CropCells(std::span<const uint8_t> cells, int width, const Margins& bars,
               std::span<uint8_t> out) {
  struct Tap {
    int first;
    int second;
    int weight;  // Of the second, in 256ths.
  };
  // Cells that a bar covers in part are left out.
  const auto tap = [](int index, int count, float before, float after) {
    const int first = static_cast<int>(std::ceil(before * static_cast<float>(count) - 0.1F));
    const int last =
        count - 1 - static_cast<int>(std::ceil(after * static_cast<float>(count) - 0.1F));
    const int at = first * 256 + index * (last - first) * 256 / (count - 1);
    return Tap{at / 256, std::min(at / 256 + 1, last), at % 256};
  };
  const int height = static_cast<int>(cells.size()) / width;
  std::array<Tap, Signature::kWidth> across{};
  for (int x = 0; x < width; ++x) across[x] = tap(x, width, bars.left(), bars.right());
  for (int y = 0; y < height; ++y) {
    const Tap down = tap(y, height, bars.top(), bars.bottom());
    for (int x = 0; x < width; ++x) {
      const Tap& at = across[x];
      const auto row = [&](int r) {
        return cells[r * width + at.first] * (256 - at.weight) +
               cells[r * width + at.second] * at.weight;
      };
      const int sum = row(down.first) * (256 - down.weight) + row(down.second) * down.weight;
      out[y * width + x] = static_cast<uint8_t>((sum + (1 << 15)) >> 16);
    }
  }
}

}  // namespace

std::optional<Margins> MeasureMargins(const Plane& luma, bool full_range) {
  constexpr int kSamples = 64;
  const int dark_sum = kSamples * (full_range ? 8 : 23);
  const auto dark_row = [&](int y) {
    int sum = 0;
    for (int i = 0; i < kSamples; ++i) sum += luma.Row(y)[i * luma.width / kSamples];
    return sum <= dark_sum;
  };
  const int top = DarkRun(luma.height, dark_row);
  if (top == luma.height) return std::nullopt;
  const int bottom = DarkRun(luma.height, [&](int i) { return dark_row(luma.height - 1 - i); });
  const auto dark_column = [&](int x) {
    int sum = 0;
    for (int i = 0; i < kSamples; ++i) {
      sum += luma.Row(top + i * (luma.height - top - bottom) / kSamples)[x];
    }
    return sum <= dark_sum;
  };
  const int left = DarkRun(luma.width, dark_column);
  const int right = DarkRun(luma.width, [&](int i) { return dark_column(luma.width - 1 - i); });
  const auto share = [](int part, int whole) {
    return static_cast<float>(part) / static_cast<float>(whole);
  };
  Margins margins;
  margins.set_left(share(left, luma.width));
  margins.set_top(share(top, luma.height));
  margins.set_right(share(right, luma.width));
  margins.set_bottom(share(bottom, luma.height));
  return margins;
}

Margins BarFinder::Bars() const {
  if (seen_.empty()) return {};
  using Side = float (Margins::*)() const;
  const auto usual = [&](Side side) {
    std::vector<float> widths(seen_.size());
    std::ranges::transform(seen_, widths.begin(), side);
    // One picture in fifty may fill the frame, as a distributor's logo does.
    const auto narrow = widths.begin() + std::ssize(widths) / 50;
    std::ranges::nth_element(widths, narrow);
    return *narrow;
  };
  const auto facing = [&](Side one, Side other) {
    std::pair widths(usual(one), usual(other));
    // Bars are nearly equal, so any further darkness on one side is the picture's own.
    const auto [narrow, wide] = std::minmax({widths.first, widths.second});
    if (wide > 1.5F * narrow) widths = {narrow, narrow};
    // A phone's picture in a wide frame keeps 32% of it. Less is a dark film, not bars.
    return widths.first + widths.second <= 0.7F ? widths : std::pair(0.0F, 0.0F);
  };
  const auto [left, right] = facing(&Margins::left, &Margins::right);
  const auto [top, bottom] = facing(&Margins::top, &Margins::bottom);
  Margins bars;
  bars.set_left(left);
  bars.set_top(top);
  bars.set_right(right);
  bars.set_bottom(bottom);
  return bars;
}

Area AreaInside(const Margins& bars, const Film& film, const Media& media) {
  // In clockwise order, so that a turn only shifts them.
  std::array sides{bars.left(), bars.top(), bars.right(), bars.bottom()};
  std::ranges::rotate(sides, sides.end() - media.rotation() / 90 % 4);
  if (media.mirrored()) std::swap(sides[0], sides[2]);
  const auto pixels = [&](int side) {
    const int whole = side % 2 == 0 ? film.display_width() : film.display_height();
    return static_cast<int>(std::lround(sides[side] * static_cast<float>(whole)));
  };
  Area area;
  area.set_x(pixels(0));
  area.set_y(pixels(1));
  area.set_width(std::max(film.display_width() - pixels(0) - pixels(2), 1));
  area.set_height(std::max(film.display_height() - pixels(1) - pixels(3), 1));
  return area;
}

Signature CropSignature(const Signature& whole, const Margins& bars) {
  constexpr float kNegligible = 0.01F;
  if (bars.left() < kNegligible && bars.top() < kNegligible) return whole;
  Signature cropped;
  CropCells(whole.luma, Signature::kWidth, bars, cropped.luma);
  CropCells(whole.blue, Signature::kChromaWidth, bars, cropped.blue);
  CropCells(whole.red, Signature::kChromaWidth, bars, cropped.red);
  return cropped;
}

}  // namespace cineloom
