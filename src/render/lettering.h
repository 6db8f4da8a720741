#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "media/picture_fitter.h"
#include "media/typefaces.h"

namespace cineloom {

struct TextStyle {
  // Of an em, as a share of the picture's height, or on a tall picture its width.
  double size = 0;
  // Where it stands in the safe area: from 0 at the top to 1 at the bottom.
  double place = 0;
  // The share of the safe area's height that it may take. Longer text is set smaller.
  double room = 0;
};

// White text, with a shadow that parts it from any picture.
struct Lettering {
  Stencil ink;
  Stencil shadow;

  void PaintOn(AVFrame& frame, double opacity) const;
};

// Wraps and centres text inside a canvas's safe area. It opens its fonts when first used.
class Typesetter {
 public:
  Typesetter(const Canvas& canvas, std::filesystem::path font)
      : canvas_(canvas), font_(std::move(font)) {}

  Lettering Set(std::string_view text, const TextStyle& style);

  // On what could not be drawn so far.
  std::vector<std::string> Warnings() const;

 private:
  Canvas canvas_;
  std::filesystem::path font_;
  std::optional<Typefaces> typefaces_;
  std::set<std::string> overlong_;
};

}  // namespace cineloom
