#include "perceive/portrait.h"

#include <algorithm>
#include <optional>

#include "media/image_file.h"
#include "networks/picture_embedder.h"
#include "networks/yunet.h"
#include "schema/toolkit.pb.h"

namespace cineloom {

std::vector<float> EmbedPortrait(const std::filesystem::path& path, const Toolkit& toolkit) {
  const View view = ReadImageFile(path);
  // The detector misses a face that fills its input, so it gets a margin, and several scales.
  const Box whole = WholeOf(view.planes);
  const Box area = BoxAround(whole.Centre(), whole.width * 1.5F, whole.height * 1.5F);
  const YuNet detector(toolkit.face_detection());
  std::vector<Face> faces;
  for (const int side : {160, 320, 640}) {
    for (const Face& face : detector.Detect(view.planes, area, side)) faces.push_back(face);
  }
  if (faces.empty()) return {};
  // The portrait is of the largest face, and not of a surer one in the background.
  const Box main = std::ranges::max(faces, {}, [](const Face& face) {
                     return face.box.height * face.score * face.score;
                   }).box;
  const Face face = std::ranges::max(
      faces, {}, [&](const Face& one) { return Overlap(one.box, main) > 0.5F ? one.score : 0; });

  std::vector<float> result;
  PictureEmbedder embedder(toolkit.face_recognition());
  embedder.Add(
      view.planes, Align(face, toolkit.face_recognition()),
      [&](std::span<const float> embedding) { result.assign(embedding.begin(), embedding.end()); });
  embedder.Flush();
  return result;
}

}  // namespace cineloom
