#include "perceive/subtitle_rows.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <span>

namespace cineloom {
namespace {

using LumaCounts = std::array<int64_t, 256>;

// Two shades that differ by less are one colour.
constexpr int kLikeLuma = 40;
constexpr uint8_t kInked = 128;
// Smaller things are specks.
constexpr int kLeastRowHeight = 5;

int64_t Total(std::span<const int64_t> counts) { return std::reduce(counts.begin(), counts.end()); }

int Commonest(const LumaCounts& counts) {
  return static_cast<int>(std::ranges::max_element(counts) - counts.begin());
}

std::span<int64_t> ShadesOf(int luma, LumaCounts& counts) {
  return {counts.begin() + std::max(luma - kLikeLuma, 0),
          counts.begin() + std::min(luma + kLikeLuma + 1, 256)};
}

// The shades of the opaque pixels, and of those among them that touch the clear ground.
struct Shades {
  LumaCounts all{};
  LumaCounts rim{};
};

Shades CountShades(const SubtitleBitmap& bitmap, int least_alpha) {
  const auto opaque = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < bitmap.width && y < bitmap.height &&
           bitmap.alpha[y * bitmap.width + x] >= least_alpha;
  };
  Shades shades;
  for (int y = 0; y < bitmap.height; ++y) {
    for (int x = 0; x < bitmap.width; ++x) {
      if (!opaque(x, y)) continue;
      const uint8_t luma = bitmap.luma[y * bitmap.width + x];
      ++shades.all[luma];
      if (!(opaque(x - 1, y) && opaque(x + 1, y) && opaque(x, y - 1) && opaque(x, y + 1)))
        ++shades.rim[luma];
    }
  }
  return shades;
}

// Letters are what an outline or box encloses. With only a shadow they are what is bright, and with
// neither, all that is opaque.
std::vector<uint8_t> InkOf(const SubtitleBitmap& bitmap) {
  // A picture may be fading.
  const int most_alpha = std::max<int>(std::ranges::max(bitmap.alpha), 1);
  const int least_alpha = (most_alpha + 1) / 2;
  auto [shades, rim] = CountShades(bitmap, least_alpha);
  const int64_t opaque = Total(shades);
  const bool enclosed = 4 * Total(ShadesOf(Commonest(rim), rim)) >= 3 * Total(rim);
  const int ground = enclosed ? Commonest(rim) : 0;
  std::ranges::fill(ShadesOf(ground, shades), 0);
  const bool plain = 30 * Total(shades) < opaque;
  const int contrast = std::max(std::abs(Commonest(shades) - ground), 1);

  std::vector<uint8_t> ink(bitmap.alpha.size());
  for (size_t i = 0; i < ink.size(); ++i) {
    if (bitmap.alpha[i] < least_alpha) continue;
    const int level =
        plain ? 255 : std::min(std::abs(bitmap.luma[i] - ground) * 255 / contrast, 255);
    ink[i] = static_cast<uint8_t>(level * bitmap.alpha[i] / most_alpha);
  }
  return ink;
}

struct Stripe {
  int top = 0;
  int bottom = 0;

  int height() const { return bottom - top; }
};

// Where two rows of text touch, only a few tails cross the line between them. 0 if there is none.
int FindNeck(std::span<const int> inked) {
  const int height = static_cast<int>(inked.size());
  if (height < 4 * kLeastRowHeight) return 0;
  const auto neck = std::ranges::min_element(inked.subspan(height / 4, height / 2));
  const int thinner_peak =
      std::min(*std::max_element(inked.begin(), neck + 1), *std::max_element(neck, inked.end()));
  return *neck * 12 <= thinner_peak && thinner_peak > height
             ? static_cast<int>(neck - inked.begin())
             : 0;
}

// `inked` counts the ink in each line of pixels.
std::vector<Stripe> FindStripes(std::span<const int> inked) {
  std::vector<Stripe> stripes;
  for (int y = 0; y < std::ssize(inked); ++y) {
    if (inked[y] == 0) continue;
    if (stripes.empty() || stripes.back().bottom < y) stripes.push_back({y, y});
    ++stripes.back().bottom;
  }
  for (auto at = stripes.begin(); at != stripes.end();) {
    const int neck = FindNeck(inked.subspan(at->top, at->height()));
    if (neck == 0) {
      ++at;
      continue;
    }
    const Stripe upper{at->top, at->top + neck};
    at->top = upper.bottom;
    at = stripes.insert(at, upper);
  }
  return stripes;
}

// Dots and accents stand apart from their row. The nearest are joined first, while the result stays
// lower than two rows would be.
void JoinAccents(std::vector<Stripe>& stripes, int tallest) {
  while (true) {
    auto nearest = stripes.end();
    for (auto at = stripes.begin(); at + 1 < stripes.end(); ++at) {
      if (5 * (at[1].bottom - at->top) > 8 * tallest) continue;
      if (nearest == stripes.end() || at[1].top - at->bottom < nearest[1].top - nearest->bottom)
        nearest = at;
    }
    if (nearest == stripes.end()) return;
    nearest->bottom = nearest[1].bottom;
    stripes.erase(nearest + 1);
  }
}

SubtitleRow CopyRow(std::span<const uint8_t> ink, int width, Stripe stripe, int tallest) {
  int left = width;
  int right = 0;
  for (int y = stripe.top; y < stripe.bottom; ++y) {
    for (int x = 0; x < width; ++x) {
      if (ink[y * width + x] < kInked) continue;
      left = std::min(left, x);
      right = std::max(right, x + 1);
    }
  }
  // The recogniser was trained on rows with this much room around them.
  const int height = std::max(stripe.height(), tallest) * 3 / 2;
  SubtitleRow row{right - left + height, height, {}};
  row.ink.resize(size_t{1} * row.width * row.height);
  for (ptrdiff_t y = 0; y < stripe.height(); ++y) {
    std::ranges::copy(
        ink.subspan((stripe.top + y) * width + left, right - left),
        row.ink.begin() + (y + (height - stripe.height()) / 2) * row.width + height / 2);
  }
  return row;
}

}  // namespace

std::vector<SubtitleRow> CutSubtitleRows(const SubtitleBitmap& bitmap) {
  if (bitmap.alpha.empty()) return {};
  const std::vector<uint8_t> ink = InkOf(bitmap);
  std::vector<int> inked(bitmap.height);
  for (size_t i = 0; i < ink.size(); ++i) inked[i / bitmap.width] += ink[i] >= kInked ? 1 : 0;
  std::vector<Stripe> stripes = FindStripes(inked);
  if (stripes.empty()) return {};
  const int tallest = std::ranges::max(stripes, {}, &Stripe::height).height();
  JoinAccents(stripes, tallest);
  std::vector<SubtitleRow> rows;
  for (const Stripe stripe : stripes) {
    if (stripe.height() >= kLeastRowHeight)
      rows.push_back(CopyRow(ink, bitmap.width, stripe, tallest));
  }
  return rows;
}

}  // namespace cineloom
