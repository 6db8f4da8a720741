#include "report/faces.h"

#include <algorithm>
#include <optional>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "media/still_encoder.h"
#include "media/video_reader.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

// Each costs a seek in the film.
constexpr size_t kMostDecodedFaces = 24;
constexpr int kFacePictureSide = 720;
// A face is still about there in a key frame that is this near.
constexpr double kFaceStaysSeconds = 0.5;
constexpr double kFaceBoxInFaces = 1.6;

struct FaceChoice {
  const FaceSighting* face = nullptr;
  int key_frame = 0;

  static double Worth(const FaceSighting& one) {
    // Beyond this a face gains no detail, and is often cropped.
    constexpr float kAmpleHeight = 0.35F;
    return std::min(one.height(), kAmpleHeight) * one.score() / (1 + 2 * one.turn());
  }
  void Offer(const FaceSighting& other, int its_key_frame) {
    if (face == nullptr || Worth(other) > Worth(*face)) *this = {&other, its_key_frame};
  }
};

std::optional<int> KeyFrameShowing(const Memory& memory, int shot, const FaceSighting& face) {
  const auto& frames = memory.key_frames();
  const auto near = std::ranges::equal_range(frames, shot, {}, &KeyFrame::shot);
  const auto found = std::ranges::find_if(near, [&](const KeyFrame& frame) {
    return SecondsOf(memory.film(), std::abs(frame.ticks() - face.ticks())) <= kFaceStaysSeconds;
  });
  if (found == near.end()) return std::nullopt;
  return static_cast<int>(found - frames.begin());
}

Html PlaceFace(const Film& film, const FaceSighting& face, std::string_view jpeg) {
  const double width = film.display_width();
  const double height = film.display_height();
  const double side =
      std::clamp(kFaceBoxInFaces * std::max(face.width() * width, face.height() * height), 1.0,
                 std::max(1.0, std::min(width, height)));
  const auto edge = [&](double centre, double length) {
    return -100 * std::max(0.0, std::min(centre * length - side / 2, length - side)) / side;
  };
  return Markup(R"(<img alt="" style="width:{:.1f}%;left:{:.1f}%;top:{:.1f}%" src="{}">)",
                100 * width / side, edge(face.x() + face.width() / 2, width),
                edge(face.y() + face.height() / 2, height), JpegSource(jpeg));
}

// Those of the characters who are seen longest.
void DecodeFaces(const Memory& memory, const std::map<int, FaceChoice>& best,
                 std::map<int, Html>& faces) {
  const Film& film = memory.film();
  if (best.empty() || !FileExists(film.path()) ||
      FingerprintFile(film.path()) != film.fingerprint()) {
    return;
  }
  std::vector<std::pair<int, FaceChoice>> wanted(best.begin(), best.end());
  std::ranges::stable_sort(wanted, std::greater(), [&](const auto& one) {
    return memory.characters(one.first).screen_ticks();
  });
  wanted.resize(std::min(wanted.size(), kMostDecodedFaces));
  VideoReader reader(film, memory.media());
  StillEncoder encoder(film, memory.media(), kFacePictureSide);
  for (const auto& [character, choice] : wanted) {
    reader.Seek(choice.face->ticks(), choice.face->ticks() + 1);
    if (const std::optional<Picture> picture = reader.Next())
      faces[character] = PlaceFace(film, *choice.face, encoder.Encode(*picture));
  }
}

}  // namespace

std::map<int, Html> FindFaces(const Memory& memory, const ArchiveReader& archive) {
  std::map<int, FaceChoice> best;
  std::map<int, FaceChoice> best_in_key_frames;
  for (const Appearance& appearance : memory.appearances()) {
    const int character = appearance.character();
    for (const int row : appearance.faces()) {
      if (character < 0 || row < 0 || row >= memory.observed().faces_size()) continue;
      const FaceSighting& face = memory.observed().faces(row);
      best[character].Offer(face, 0);
      if (const std::optional<int> frame = KeyFrameShowing(memory, appearance.shot(), face))
        best_in_key_frames[character].Offer(face, *frame);
    }
  }
  std::map<int, Html> faces;
  for (const auto& [character, choice] : best_in_key_frames)
    faces[character] = PlaceFace(memory.film(), *choice.face, archive.ReadJpeg(choice.key_frame));
  try {
    DecodeFaces(memory, best, faces);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;  // Otherwise the key frames will do.
  }
  return faces;
}

}  // namespace cineloom
