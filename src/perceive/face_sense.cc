#include "perceive/face_sense.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "networks/picture_embedder.h"
#include "networks/yunet.h"
#include "perceive/lip_reader.h"
#include "perceive/pairing.h"
#include "perceive/sightings.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// In a crowd only the largest faces are kept, which bounds the cost of a picture.
constexpr size_t kMostFaces = 12;
constexpr size_t kMostMouths = 6;
// In pixels of height. Smaller faces all look alike.
constexpr float kSmallestFace = 20;
constexpr int64_t kSecondsPerEmbedding = 1;

float QualityOf(const Face& face) {
  constexpr float kFullDetail = 96;
  return face.score * std::min(face.box.height / kFullDetail, 1.0F) / (1 + TurnOf(face));
}

class FaceSense : public PictureSense {
 public:
  FaceSense(const Memory& probed, const Range& range, const Toolkit& toolkit, const Observed* heard)
      : toolkit_(toolkit),
        second_(probed.film().ticks_per_second()),
        interval_(std::max<int64_t>(second_ / toolkit.face_searches_per_second(), 1)),
        frame_step_(second_ * probed.media().rate_den() / probed.media().rate_num()),
        detector_(toolkit.face_detection()) {
    if (toolkit.has_face_recognition()) embedder_.emplace(toolkit.face_recognition());
    if (heard != nullptr) lips_.emplace(probed, *heard, range, toolkit);
  }

  bool Insists(int64_t ticks) const override {
    return ticks % interval_ < frame_step_ || (lips_ && lips_->IsSpoken(ticks));
  }

  void See(Glimpse& glimpse) override {
    // Another face may take the same place after a cut.
    if (glimpse.jump) EndTrails();
    if (lips_) lips_->Hold(glimpse);
    if (!searched_ticks_ || glimpse.ticks() / interval_ != *searched_ticks_ / interval_)
      Search(glimpse.view_to_warp(), glimpse.ticks());
  }

  void Finish(Observed& observed) override {
    EndTrails();
    if (embedder_) embedder_->Flush();
    for (int row = 0; lips_ && row < found_.faces_size(); ++row)
      found_.add_lips(lips_->Score(trail_of_row_[row], found_.faces(row).ticks(), interval_ / 2));
    observed.MergeFrom(found_);
  }

 private:
  struct BestView {
    Face face;
    View view;
    int row = 0;
  };

  // A face followed from search to search, only so as to spare embeddings and to crop its mouth.
  // The link stage makes the real tracks, since it knows the shots.
  struct Trail {
    int id = 0;
    Box box;
    int64_t since_ticks = 0;
    // Since then.
    std::optional<BestView> best;
  };

  std::vector<Face> Detect(const YuvPlanes& picture) const {
    const Box whole = WholeOf(picture);
    const int side = std::min(toolkit_.face_search_side(),
                              static_cast<int>(std::max(whole.width, whole.height)));
    std::vector<Face> faces = detector_.Detect(picture, whole, side);
    std::ranges::stable_sort(faces, std::greater(),
                             [](const Face& face) { return face.box.height; });
    faces.resize(std::min(faces.size(), kMostFaces));
    return faces;
  }

  void Search(const View& view, int64_t ticks) {
    const std::vector<Face> faces = Detect(view.planes);
    const std::vector<int> partners = PairUp(
        faces.size(), trails_.size(),
        [&](int face, int trail) { return FaceAffinity(faces[face].box, trails_[trail].box); });
    std::vector<Trail> next;
    std::vector<LipReader::Stride> strides;
    for (size_t i = 0; i < faces.size(); ++i) {
      const Face& face = faces[i];
      Trail& trail = next.emplace_back(partners[i] >= 0 ? std::exchange(trails_[partners[i]], {})
                                                        : Trail{next_id_++, face.box, ticks, {}});
      AddStride(trail, face.box, strides);
      trail.box = face.box;
      if (ticks - trail.since_ticks >= kSecondsPerEmbedding * second_) {
        Embed(trail);
        trail.since_ticks = ticks;
      }
      if (face.box.height >= kSmallestFace &&
          (!trail.best || QualityOf(face) > QualityOf(trail.best->face))) {
        trail.best = {face, view, found_.faces_size()};
      }
      Record(face, view, ticks, trail.id);
    }
    for (Trail& lost : trails_) Embed(lost);
    trails_ = std::move(next);
    if (lips_) lips_->Follow(strides, searched_ticks_.value_or(ticks), ticks);
    searched_ticks_ = ticks;
    found_.add_face_search_ticks(ticks);
  }

  static void AddStride(const Trail& trail, const Box& to,
                        std::vector<LipReader::Stride>& strides) {
    if (strides.size() < kMostMouths && to.height >= kSmallestFace)
      strides.push_back({trail.id, trail.box, to});
  }

  void Record(const Face& face, const View& view, int64_t ticks, int trail) {
    FaceSighting& sighting = *found_.add_faces();
    sighting.set_ticks(ticks);
    SetBox(face.box, view.planes, sighting);
    sighting.set_score(face.score);
    sighting.set_turn(TurnOf(face));
    trail_of_row_.push_back(trail);
  }

  void Embed(Trail& trail) {
    const std::optional<BestView> best = std::exchange(trail.best, std::nullopt);
    if (!best || !embedder_) return;
    embedder_->Add(best->view.planes, Align(best->face, toolkit_.face_recognition()),
                   [this, row = best->row](std::span<const float> embedding) {
                     found_.mutable_faces(row)->mutable_embedding()->Assign(embedding.begin(),
                                                                            embedding.end());
                   });
  }

  void EndTrails() {
    std::vector<LipReader::Stride> strides;
    for (Trail& trail : trails_) {
      AddStride(trail, trail.box, strides);
      Embed(trail);
    }
    trails_.clear();
    if (!lips_) return;
    lips_->Follow(strides, 0, 0);
    lips_->Finish();
  }

  const Toolkit& toolkit_;
  int64_t second_;
  int64_t interval_;
  int64_t frame_step_;
  YuNet detector_;
  std::optional<PictureEmbedder> embedder_;
  std::optional<LipReader> lips_;
  std::optional<int64_t> searched_ticks_;
  std::vector<Trail> trails_;
  int next_id_ = 0;
  Observed found_;
  std::vector<int> trail_of_row_;
};

}  // namespace

std::unique_ptr<PictureSense> MakeFaceSense(const Memory& probed, const Range& range,
                                            const Toolkit& toolkit, const Observed* heard) {
  return std::make_unique<FaceSense>(probed, range, toolkit, heard);
}

}  // namespace cineloom
