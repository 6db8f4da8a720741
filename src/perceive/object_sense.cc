#include "perceive/object_sense.h"

#include <optional>

#include "networks/picture_embedder.h"
#include "networks/yolox.h"
#include "perceive/sightings.h"
#include "schema/observed.pb.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// Of a picture, the surest first.
constexpr int kMostBodies = 6;
// In pixels of height.
constexpr float kSmallestBody = 64;

class ObjectSense : public PictureSense {
 public:
  explicit ObjectSense(const Toolkit& toolkit) : detector_(toolkit.object_detection()) {
    if (toolkit.has_body_recognition()) embedder_.emplace(toolkit.body_recognition());
  }

  bool Insists(int64_t /*ticks*/) const override { return false; }

  void See(Glimpse& glimpse) override {
    if (!glimpse.still) return;
    const YuvPlanes& picture = glimpse.view_to_warp().planes;
    int bodies = 0;
    for (const Object& object : detector_.Detect(picture)) {
      ObjectSighting* sighting = found_.add_objects();
      sighting->set_ticks(glimpse.ticks());
      SetBox(object.box, picture, *sighting);
      sighting->set_score(object.score);
      sighting->set_label(object.label);
      if (!embedder_ || object.label != kPersonLabel || object.box.height < kSmallestBody) continue;
      if (++bodies > kMostBodies) continue;
      embedder_->Add(picture, object.box, [sighting](std::span<const float> embedding) {
        sighting->mutable_embedding()->Assign(embedding.begin(), embedding.end());
      });
    }
  }

  void Finish(Observed& observed) override {
    if (embedder_) embedder_->Flush();
    observed.MergeFrom(found_);
  }

 private:
  YoloX detector_;
  std::optional<PictureEmbedder> embedder_;
  Observed found_;
};

}  // namespace

std::unique_ptr<PictureSense> MakeObjectSense(const Toolkit& toolkit) {
  return std::make_unique<ObjectSense>(toolkit);
}

}  // namespace cineloom
