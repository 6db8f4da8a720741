#include "render/lettering.h"

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/error.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Of each side, left free.
constexpr double kSafeMargin = 0.1;
// In ems.
constexpr double kLineHeight = 1.3;
constexpr double kBaseline = 1.02;
constexpr double kSmallestEmPixels = 6;

// Text that a line may end after.
struct Chunk {
  std::u16string text;
  // In ems, with and without the spaces at its end.
  double width = 0;
  double ink_width = 0;
  bool ends_line = false;
};

std::u16string_view WithoutEndSpace(std::u16string_view text) {
  while (!text.empty() && u_isWhitespace(text.back()) != 0) text.remove_suffix(1);
  return text;
}

// The pieces between the places that `make`, a factory of ICU's iterators, finds.
template <typename Make>
std::vector<Chunk> SplitChunks(std::u16string_view text, const Make& make, Typefaces& typefaces) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(make(icu::Locale::getRoot(), status));
  if (U_FAILURE(status) != 0) throw Error(ErrorKind::kSystem, "ICU cannot break lines");
  const icu::UnicodeString whole(text.data(), static_cast<int>(text.size()));
  breaks->setText(whole);
  std::vector<Chunk> chunks;
  for (int start = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; start = end) {
    Chunk& chunk = chunks.emplace_back(std::u16string(text.substr(start, end - start)));
    chunk.ends_line = std::erase(chunk.text, u'\n') > 0;
    chunk.width = typefaces.Shape(chunk.text).width;
    chunk.ink_width = typefaces.Shape(WithoutEndSpace(chunk.text)).width;
  }
  return chunks;
}

// A word that is wider than `widest` may break anywhere.
std::vector<Chunk> ChunksOf(std::string_view utf8, double widest, Typefaces& typefaces) {
  const icu::UnicodeString converted = icu::UnicodeString::fromUTF8(utf8);
  std::u16string text(converted.getBuffer(), converted.length());
  std::ranges::replace_if(text, [](char16_t sign) { return sign < u' ' && sign != u'\n'; }, u' ');
  std::vector<Chunk> chunks;
  for (const Chunk& word : SplitChunks(text, icu::BreakIterator::createLineInstance, typefaces)) {
    if (word.ink_width <= widest) {
      chunks.push_back(word);
      continue;
    }
    std::ranges::copy(
        SplitChunks(word.text, icu::BreakIterator::createCharacterInstance, typefaces),
        std::back_inserter(chunks));
    chunks.back().ends_line = word.ends_line;
  }
  return chunks;
}

std::vector<std::u16string> WrapChunks(const std::vector<Chunk>& chunks, double width) {
  std::vector<std::u16string> lines;
  double used = 0;
  bool full = true;
  for (const Chunk& chunk : chunks) {
    if (full || used + chunk.ink_width > width) {
      lines.emplace_back();
      used = 0;
    }
    lines.back() += chunk.text;
    used += chunk.width;
    full = chunk.ends_line;
  }
  return lines;
}

// As many lines as `width` needs, made about equally long.
std::vector<std::u16string> WrapEvenly(const std::vector<Chunk>& chunks, double width) {
  const size_t count = WrapChunks(chunks, width).size();
  double too_narrow = 0;
  while (width - too_narrow > 0.1) {
    const double middle = (too_narrow + width) / 2;
    (WrapChunks(chunks, middle).size() > count ? too_narrow : width) = middle;
  }
  return WrapChunks(chunks, width);
}

// A box blur of `count` values that lie `step` apart.
void BlurLine(uint8_t* values, int count, ptrdiff_t step, int radius) {
  std::vector<int> sums(count + 1);
  for (int i = 0; i < count; ++i) sums[i + 1] = sums[i] + values[i * step];
  for (int i = 0; i < count; ++i) {
    const int sum = sums[std::min(i + radius + 1, count)] - sums[std::max(i - radius, 0)];
    values[i * step] = static_cast<uint8_t>(sum / (2 * radius + 1));
  }
}

Stencil ShadowOf(Stencil stencil, double size) {
  const int radius = std::max(1, static_cast<int>(std::lround(size / 11)));
  for (int pass = 0; pass < 2; ++pass) {
    for (ptrdiff_t y = 0; y < stencil.height; ++y) {
      BlurLine(&stencil.cover[y * stencil.width], stencil.width, 1, radius);
    }
    for (int x = 0; x < stencil.width; ++x) {
      BlurLine(&stencil.cover[x], stencil.height, stencil.width, radius);
    }
  }
  for (uint8_t& cover : stencil.cover) cover = static_cast<uint8_t>(std::min(3 * cover, 255));
  return stencil;
}

}  // namespace

void Lettering::PaintOn(AVFrame& frame, double opacity) const {
  PaintStencil(frame, shadow, kBlackLuma, 0.8 * opacity);
  PaintStencil(frame, ink, kWhiteLuma, opacity);
}

Lettering Typesetter::Set(std::string_view text, const TextStyle& style) {
  Typefaces& typefaces = typefaces_ ? *typefaces_ : typefaces_.emplace(font_);
  const double safe_width = canvas_.width * (1 - 2 * kSafeMargin);
  const double safe_height = canvas_.height * (1 - 2 * kSafeMargin);
  double size = std::max(style.size * std::min(canvas_.width, canvas_.height), kSmallestEmPixels);
  const std::vector<Chunk> chunks = ChunksOf(text, safe_width / size, typefaces);
  const auto height_of = [&](size_t lines) {
    return static_cast<double>(lines) * kLineHeight * size;
  };
  while (size > kSmallestEmPixels &&
         height_of(WrapChunks(chunks, safe_width / size).size()) > style.room * safe_height) {
    size = std::max(size * 0.94, kSmallestEmPixels);
  }
  std::vector<std::u16string> lines = WrapEvenly(chunks, safe_width / size);
  if (height_of(lines.size()) > safe_height) {
    lines.resize(static_cast<size_t>(safe_height / height_of(1)));
    overlong_.insert(QuoteValue(text));
  }

  const int border = static_cast<int>(size / 4) + 2;
  const double top =
      canvas_.height * kSafeMargin + style.place * (safe_height - height_of(lines.size()));
  Stencil ink{0,
              static_cast<int>(top) - border,
              canvas_.width,
              static_cast<int>(height_of(lines.size())) + 2 * border,
              {}};
  ink.cover.resize(static_cast<size_t>(ink.width) * ink.height);
  for (size_t i = 0; i < lines.size(); ++i) {
    const GlyphLine line = typefaces.Shape(WithoutEndSpace(lines[i]));
    typefaces.Draw(line, size, (canvas_.width - line.width * size) / 2,
                   border + height_of(i) + kBaseline * size, ink);
  }
  return {ink, ShadowOf(ink, size)};
}

std::vector<std::string> Typesetter::Warnings() const {
  std::vector<std::string> warnings;
  if (typefaces_ && !typefaces_->missing().empty()) {
    std::string signs;
    for (const char32_t code : typefaces_->missing()) AppendCodePoint(code, signs);
    warnings.push_back(fmt::format(
        "no font has the characters {}, so they are drawn as boxes; give --font one that has",
        QuoteValue(signs)));
  }
  for (const std::string& text : overlong_) {
    warnings.push_back(
        fmt::format("the text {} is too long for the picture, and is cut off", text));
  }
  return warnings;
}

}  // namespace cineloom
