#include "memory/text_blocks.h"

#include <algorithm>
#include <cmath>

namespace cineloom {
namespace {

// In heights of a row.
constexpr float kWidestGapInLine = 3;
constexpr float kWidestGapBetweenLines = 0.8F;

float MiddleOf(const TextRow& row) { return row.box.y + row.box.height / 2; }

Box Around(const Box& a, const Box& b) {
  const float x = std::min(a.x, b.x);
  const float y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y};
}

bool ShareLine(const TextRow& a, const TextRow& b) {
  return std::abs(MiddleOf(a) - MiddleOf(b)) < 0.4F * std::min(a.box.height, b.box.height);
}

bool Belong(const TextRow& a, const TextRow& b) {
  const int64_t shared =
      std::min(a.end_ticks, b.end_ticks) - std::max(a.start_ticks, b.start_ticks);
  const int64_t either =
      std::max(a.end_ticks, b.end_ticks) - std::min(a.start_ticks, b.start_ticks);
  if (4 * shared < 3 * either) return false;
  const Box both = Around(a.box, b.box);
  const float across = both.width - a.box.width - b.box.width;
  const float down = both.height - a.box.height - b.box.height;
  const float height = std::max(a.box.height, b.box.height);
  return ShareLine(a, b) ? across < kWidestGapInLine * height
                         : across < 0 && down < kWidestGapBetweenLines * height;
}

TextBlock BlockOf(std::vector<TextRow> pieces) {
  TextBlock block{pieces[0].start_ticks, pieces[0].end_ticks, pieces[0].box, {}};
  std::ranges::stable_sort(pieces, {}, [](const TextRow& piece) { return piece.box.x; });
  for (TextRow& piece : pieces) {
    block.end_ticks = std::max(block.end_ticks, piece.end_ticks);
    block.box = Around(block.box, piece.box);
    const auto row = std::ranges::find_if(
        block.rows, [&](const TextRow& other) { return ShareLine(other, piece); });
    if (row == block.rows.end()) {
      block.rows.push_back(std::move(piece));
    } else {
      row->box = Around(row->box, piece.box);
      row->text += " " + piece.text;
      row->key += piece.key;
    }
  }
  std::ranges::stable_sort(block.rows, {}, MiddleOf);
  return block;
}

}  // namespace

std::vector<TextBlock> GroupRows(const std::vector<TextRow>& rows) {
  std::vector<TextBlock> blocks;
  std::vector<bool> taken(rows.size());
  for (size_t first = 0; first < rows.size(); ++first) {
    if (taken[first]) continue;
    std::vector<TextRow> pieces{rows[first]};
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
      for (size_t i = first + 1; i < rows.size() && rows[i].start_ticks < rows[first].end_ticks;
           ++i) {
        if (taken[i] || !Belong(pieces[piece], rows[i])) continue;
        taken[i] = true;
        pieces.push_back(rows[i]);
      }
    }
    blocks.push_back(BlockOf(std::move(pieces)));
  }
  return blocks;
}

}  // namespace cineloom
