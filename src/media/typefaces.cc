#include "media/typefaces.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MULTIPLE_MASTERS_H
#include <harfbuzz/hb.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"

namespace cineloom {
namespace {

template <auto Free>
struct ReleaseBy {
  void operator()(auto* object) const { Free(object); }
};
template <typename T, auto Free>
using Owned = std::unique_ptr<T, ReleaseBy<Free>>;

// Where a font's weight can vary: bold enough to stand out from a picture.
constexpr int kLetterWeight = 600;

// HarfBuzz places its glyphs, and FreeType draws them.
struct Typeface {
  Owned<FT_FaceRec_, FT_Done_Face> outlines;
  Owned<hb_font_t, hb_font_destroy> shaper;
};

void SetWeight(FT_Library library, Typeface& font) {
  const hb_variation_t weight{HB_TAG('w', 'g', 'h', 't'), kLetterWeight};
  hb_font_set_variations(font.shaper.get(), &weight, 1);
  FT_MM_Var* variable = nullptr;
  if (FT_Get_MM_Var(font.outlines.get(), &variable) != 0) return;
  std::vector<FT_Fixed> settings;
  for (const FT_Var_Axis& axis : std::span(variable->axis, variable->num_axis)) {
    settings.push_back(axis.tag == weight.tag ? FT_Fixed{kLetterWeight} << 16 : axis.def);
  }
  FT_Set_Var_Design_Coordinates(font.outlines.get(), variable->num_axis, settings.data());
  FT_Done_MM_Var(library, variable);
}

Typeface OpenTypeface(FT_Library library, const std::filesystem::path& path) {
  const InputFile readable(path);
  FT_Face face = nullptr;
  FT_New_Face(library, path.c_str(), 0, &face);
  Typeface font;
  font.outlines.reset(face);
  if (face == nullptr || !FT_IS_SFNT(face) || !FT_IS_SCALABLE(face)) {
    throw Error(ErrorKind::kBadInput,
                Printable(path) + " is not a TrueType or OpenType font with outlines");
  }
  const Owned<hb_blob_t, hb_blob_destroy> bytes(hb_blob_create_from_file(path.c_str()));
  const Owned<hb_face_t, hb_face_destroy> tables(hb_face_create(bytes.get(), 0));
  font.shaper.reset(hb_font_create(tables.get()));
  SetWeight(library, font);
  return font;
}

void AddBitmap(const FT_Bitmap& bitmap, int left, int top, Stencil& stencil) {
  const int right = std::min(left + static_cast<int>(bitmap.width), stencil.width);
  const int bottom = std::min(top + static_cast<int>(bitmap.rows), stencil.height);
  for (int y = std::max(top, 0); y < bottom; ++y) {
    for (int x = std::max(left, 0); x < right; ++x) {
      uint8_t& cover = stencil.cover[y * stencil.width + x];
      cover = std::max(cover, bitmap.buffer[(y - top) * bitmap.pitch + x - left]);
    }
  }
}

}  // namespace

struct Typefaces::Fonts {
  Owned<FT_LibraryRec_, FT_Done_FreeType> library;
  std::vector<Typeface> all;
};

Typefaces::Typefaces(const std::filesystem::path& own) : fonts_(std::make_unique<Fonts>()) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  fonts_->library.reset(library);
  if (!own.empty()) fonts_->all.push_back(OpenTypeface(library, own));
  const std::filesystem::path main_font = InstalledFile("fonts/NotoSansCJKsc-VF.ttf");
  for (const std::filesystem::path& path : {main_font, InstalledFile("fonts/DejaVuSans.ttf")}) {
    if (FileExists(path)) fonts_->all.push_back(OpenTypeface(library, path));
  }
  if (fonts_->all.empty()) {
    throw Error(ErrorKind::kBadInput, "cannot find the font " + Printable(main_font) +
                                          "; build or install Cineloom again, or give --font");
  }
}

Typefaces::~Typefaces() = default;

// `before` is the font of the character before it, or -1.
int Typefaces::FontFor(char32_t code, int before) {
  const auto has = [&](int font) {
    return FT_Get_Char_Index(fonts_->all[font].outlines.get(), code) != 0;
  };
  const auto sign = static_cast<UChar32>(code);
  const bool unseen = u_hasBinaryProperty(sign, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
  const bool attached = (U_GET_GC_MASK(sign) & U_GC_M_MASK) != 0;
  if (before >= 0 && (unseen || (attached && has(before)))) return before;
  for (int font = 0; font < std::ssize(fonts_->all); ++font) {
    if (has(font)) return font;
  }
  if (!unseen && u_isUWhiteSpace(sign) == 0) missing_.insert(code);
  return 0;
}

void Typefaces::ShapeRun(std::u16string_view text, bool backwards, GlyphLine& line) {
  struct Piece {
    int font;
    int start;
    int end;
  };
  const int length = static_cast<int>(text.size());
  std::vector<Piece> pieces;
  for (int at = 0; at < length;) {
    const int start = at;
    UChar32 code = 0;
    U16_NEXT(text, at, length, code);
    const int font = FontFor(code, pieces.empty() ? -1 : pieces.back().font);
    if (pieces.empty() || pieces.back().font != font) pieces.push_back({font, start, at});
    pieces.back().end = at;
  }
  if (backwards) std::ranges::reverse(pieces);
  for (const Piece& piece : pieces) {
    const Typeface& font = fonts_->all[piece.font];
    const Owned<hb_buffer_t, hb_buffer_destroy> buffer(hb_buffer_create());
    hb_buffer_add_utf16(buffer.get(), reinterpret_cast<const uint16_t*>(text.data()), length,
                        piece.start, piece.end - piece.start);
    hb_buffer_set_direction(buffer.get(), backwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    // Or the machine's locale would choose the glyphs.
    hb_buffer_set_language(buffer.get(), hb_language_from_string("und", -1));
    hb_buffer_guess_segment_properties(buffer.get());
    hb_shape(font.shaper.get(), buffer.get(), nullptr, 0);
    unsigned count = 0;
    const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
    const double em = font.outlines->units_per_EM;
    for (unsigned i = 0; i < count; ++i) {
      line.glyphs.push_back({piece.font, glyphs[i].codepoint, line.width + places[i].x_offset / em,
                             places[i].y_offset / em});
      line.width += places[i].x_advance / em;
    }
  }
}

GlyphLine Typefaces::Shape(std::u16string_view text) {
  GlyphLine line;
  if (text.empty()) return line;
  UErrorCode status = U_ZERO_ERROR;
  const Owned<UBiDi, ubidi_close> order(ubidi_open());
  ubidi_setPara(order.get(), text.data(), static_cast<int>(text.size()), UBIDI_DEFAULT_LTR, nullptr,
                &status);
  const int runs = ubidi_countRuns(order.get(), &status);
  for (int run = 0; run < runs; ++run) {
    int start = 0;
    int length = 0;
    const bool backwards = ubidi_getVisualRun(order.get(), run, &start, &length) == UBIDI_RTL;
    ShapeRun(text.substr(start, length), backwards, line);
  }
  return line;
}

void Typefaces::Draw(const GlyphLine& line, double size, double x, double baseline,
                     Stencil& stencil) {
  constexpr double kSubpixels = 64;
  for (const GlyphLine::Glyph& glyph : line.glyphs) {
    FT_Face face = fonts_->all[glyph.font].outlines.get();
    const double left = std::floor(x + glyph.x * size);
    FT_Vector nudge{std::lround((x + glyph.x * size - left) * kSubpixels), 0};
    FT_Set_Char_Size(face, 0, std::lround(size * kSubpixels), 0, 0);
    FT_Set_Transform(face, nullptr, &nudge);
    if (FT_Load_Glyph(face, glyph.index, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) !=
        0) {
      continue;
    }
    AddBitmap(face->glyph->bitmap, static_cast<int>(left) + face->glyph->bitmap_left,
              static_cast<int>(std::lround(baseline - glyph.y * size)) - face->glyph->bitmap_top,
              stencil);
  }
}

}  // namespace cineloom
