#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// Decodes the subtitles of DVDs, Blu-ray discs and broadcasts, which are pictures.

namespace cineloom {

class Film;
class Media;

struct SubtitleBitmap {
  int width = 0;
  int height = 0;
  // Row by row.
  std::vector<uint8_t> luma;
  std::vector<uint8_t> alpha;

  bool operator==(const SubtitleBitmap&) const = default;
};

// What is on the screen for a while.
struct SubtitlePicture {
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  // From the top down.
  std::vector<SubtitleBitmap> parts;
};

using SubtitlePictureVisitor = std::function<void(const SubtitlePicture&)>;

// These visit a stream's pictures in order, and return how many packets could not be decoded. They
// throw Error(kBadInput) if the file cannot be read, or the stream has over kMaxCues pictures.
int64_t VisitSubtitlePictures(const Film& film, const Media& media, int stream,
                              const SubtitlePictureVisitor& visit);
// `file` is a .sup, or an .idx with its .sub beside it.
int64_t VisitSubtitlePictures(const std::filesystem::path& file, int stream,
                              const SubtitlePictureVisitor& visit);

// The language of each stream in such a file; empty where it is unknown. Throws Error(kBadInput).
std::vector<std::string> SubtitlePictureLanguages(const std::filesystem::path& file);

}  // namespace cineloom
