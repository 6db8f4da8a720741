#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "media/painting.h"

namespace cineloom {

// One line of text as glyphs. Lengths are in ems, to the right and upwards.
struct GlyphLine {
  struct Glyph {
    int font = 0;
    unsigned index = 0;
    double x = 0;
    double y = 0;
  };

  std::vector<Glyph> glyphs;
  double width = 0;
};

// Fonts, of which each character takes the first that has it. Text is never markup here. Use it
// from one thread at a time.
class Typefaces {
 public:
  // `own` may be empty, and comes before the fonts that tools/setup installs. Throws
  // Error(kBadInput) if it is no font, or if there is none at all.
  explicit Typefaces(const std::filesystem::path& own);
  ~Typefaces();

  GlyphLine Shape(std::u16string_view text);

  // `x` and `baseline` are in pixels of the stencil, and `size` is the pixels of an em.
  void Draw(const GlyphLine& line, double size, double x, double baseline, Stencil& stencil);

  // The characters so far that no font has.
  const std::set<char32_t>& missing() const { return missing_; }

 private:
  struct Fonts;

  void ShapeRun(std::u16string_view text, bool backwards, GlyphLine& line);
  int FontFor(char32_t code, int before);

  std::unique_ptr<Fonts> fonts_;
  std::set<char32_t> missing_;
};

}  // namespace cineloom
