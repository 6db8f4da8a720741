#include "media/film_file.h"

#include <algorithm>

#include "media/demuxer.h"
#include "text/strings.h"

namespace cineloom {
namespace {

bool Lists(std::string_view words, std::string_view word) {
  return std::ranges::count(Split(words, ' '), word) > 0;
}

}  // namespace

bool LooksLikeFilm(const std::filesystem::path& path) {
  constexpr std::string_view kFilms =
      ".3gp .asf .avi .divx .dv .f4v .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .rm "
      ".rmvb .ts .vob .webm .wmv .y4m";
  // Still pictures and unfinished downloads can sit in a film's container; the rest save opening.
  constexpr std::string_view kOthers =
      ".avif .heic .heif .part .crdownload .ass .csv .h5 .idx .jpg .json .nfo .png .srt .sub "
      ".sup .txt .vtt";
  const std::string extension = AsciiLower(path.extension().native());
  if (Lists(kFilms, extension)) return true;
  if (Lists(kOthers, extension)) return false;
  try {
    const InputPtr input = OpenContainer(path);
    return FindPictureStream(*input) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cineloom
