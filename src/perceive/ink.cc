#include "perceive/ink.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/strokes.h"

namespace cineloom {
namespace {

constexpr uint8_t kMarked = kOldestStroke + 1;
// Larger pictures are reduced to about this, so that strokes are a few cells wide.
constexpr int kUsualSide = 1280;

constexpr int kTileSide = 16;
constexpr int kWindowColumns = 3;
constexpr int kWindowRows = 2;
// Ink that has settled is fresh until it is this many times as old.
constexpr int kFreshFor = 4;

struct Tile {
  int fresh = 0;
  int young = 0;
  int resting = 0;
};

using Tiles = std::vector<std::vector<Tile>>;

Tiles CountInTiles(const Plane& ages, int settled_age) {
  const int columns = ages.width / kTileSide;
  Tiles tiles((ages.height + kTileSide - 1) / kTileSide, std::vector<Tile>(columns));
  const int stale_age = std::min(kFreshFor * settled_age, int{kOldestStroke});
  for (int y = 0; y < ages.height; ++y) {
    for (int column = 0; column < columns; ++column) {
      const std::span run(ages.Row(y) + ptrdiff_t{column} * kTileSide, kTileSide);
      if (std::ranges::equal(run, std::array<uint8_t, kTileSide>{})) continue;
      Tile& tile = tiles[y / kTileSide][column];
      for (const int age : run) {
        if (age == 0) continue;
        ++(age < settled_age ? tile.young : tile.resting);
        if (age >= settled_age && age < stale_age) ++tile.fresh;
      }
    }
  }
  return tiles;
}

bool HasFreshWindow(const Tiles& tiles, int top, int least_fresh) {
  for (int left = 0; left + kWindowColumns <= std::ssize(tiles[top]); ++left) {
    Tile sum;
    for (int y = top; y < top + kWindowRows; ++y) {
      for (int x = left; x < left + kWindowColumns; ++x) {
        sum.fresh += tiles[y][x].fresh;
        sum.young += tiles[y][x].young;
      }
    }
    // What drifts slowly has some ink that settles, but more that does not.
    if (sum.fresh >= least_fresh && sum.fresh > sum.young) return true;
  }
  return false;
}

}  // namespace

Plane InkMap::Reduce(const Plane& luma) {
  if (step_ == 1) return luma;
  reduced_.resize(ages_.size());
  // The four pixels in the middle stand for a cell.
  const int inset = step_ / 2 - 1;
  uint8_t* cell = reduced_.data();
  for (int y = 0; y < height_; ++y) {
    const uint8_t* above = luma.Row(y * step_ + inset) + inset;
    const uint8_t* below = above + luma.stride;
    for (int x = 0, end = width_ * step_, step = step_; x < end; x += step)
      *cell++ = static_cast<uint8_t>((above[x] + above[x + 1] + below[x] + below[x + 1] + 2) / 4);
  }
  return {reduced_.data(), width_, width_, height_};
}

void InkMap::Push(const Plane& luma, int settled_age) {
  step_ = std::max(1, (std::max(luma.width, luma.height) + kUsualSide / 2) / kUsualSide);
  width_ = luma.width / step_;
  height_ = luma.height / step_;
  ages_.resize(size_t{1} * width_ * height_);
  settled_age_ = settled_age;
  AgeStrokes(Reduce(luma), ages_);
}

std::vector<Box> InkMap::FreshBands() const {
  const Tiles tiles = CountInTiles({ages_.data(), width_, width_, height_}, settled_age_);
  const int rows = static_cast<int>(tiles.size());
  const int columns = width_ / kTileSide;
  // About the ink of one short word in the smallest usual size.
  const int least_fresh = std::clamp(std::min(width_, height_) / 8, 24, 64);
  std::vector<bool> wanted(rows);
  for (int top = 0; top + kWindowRows <= rows; ++top) {
    if (HasFreshWindow(tiles, top, least_fresh))
      std::fill_n(wanted.begin() + top, kWindowRows, true);
  }

  std::vector<Box> bands;
  const auto pixels = [&](int count) { return static_cast<float>(count * kTileSide * step_); };
  for (int y = 0; y < rows; ++y) {
    if (!wanted[y]) continue;
    const int top = y;
    int left = columns;
    int right = 0;
    for (; y < rows && wanted[y]; ++y) {
      for (int x = 0; x < columns; ++x) {
        if (tiles[y][x].resting == 0) continue;
        left = std::min(left, x);
        right = std::max(right, x + 1);
      }
    }
    bands.push_back({pixels(left), pixels(top), pixels(right - left), pixels(y - top)});
  }
  return bands;
}

InkMap::Cells InkMap::CellsOf(const Box& box) const {
  const auto cell = [&](float place, int most) {
    return std::clamp(static_cast<int>(std::lround(place / static_cast<float>(step_))), 0, most);
  };
  return {cell(box.x, width_), cell(box.y, height_), cell(box.x + box.width, width_),
          cell(box.y + box.height, height_)};
}

InkMap::Census InkMap::Count(const Box& box) const {
  std::array<int, kMarked + 1> counts{};
  const Cells cells = CellsOf(box);
  for (int y = cells.top; y < cells.bottom; ++y) {
    for (int x = cells.left; x < cells.right; ++x) {
      if (const uint8_t age = ages_[size_t{1} * y * width_ + x]; age > 0) ++counts[age];
    }
  }
  Census census{.marked = counts[kMarked], .age = settled_age_};
  for (int age = 1; age <= kOldestStroke; ++age)
    (age < settled_age_ ? census.young : census.settled) += counts[age];
  for (int sum = counts[census.age]; 2 * sum < census.settled;) sum += counts[++census.age];
  return census;
}

template <typename Change>
void InkMap::Rewrite(const Box& box, Change change) {
  const Cells cells = CellsOf(box);
  for (int y = cells.top; y < cells.bottom; ++y) {
    const auto row = ages_.begin() + ptrdiff_t{1} * y * width_;
    std::transform(row + cells.left, row + cells.right, row + cells.left, change);
  }
}

void InkMap::Mark(const Box& box) {
  Rewrite(box, [least = settled_age_](uint8_t age) { return age >= least ? kMarked : age; });
}

void InkMap::Renew(const Box& box) {
  Rewrite(box, [](uint8_t age) { return std::min<uint8_t>(age, 1); });
}

}  // namespace cineloom
