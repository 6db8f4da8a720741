#include "perceive/scenery_sense.h"

#include <algorithm>
#include <optional>

#include "networks/picture_embedder.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

constexpr int64_t kSecondsAfterJump = 1;
constexpr int64_t kSecondsApart = 8;

class ScenerySense : public PictureSense {
 public:
  ScenerySense(const Film& film, const Model& model)
      : second_(film.ticks_per_second()), embedder_(model) {}

  bool Insists(int64_t /*ticks*/) const override { return false; }

  void See(Glimpse& glimpse) override {
    jumped_ |= glimpse.jump;
    const int64_t wait = (jumped_ ? kSecondsAfterJump : kSecondsApart) * second_;
    if (!glimpse.still || (taken_ticks_ && glimpse.ticks() - *taken_ticks_ < wait)) return;
    jumped_ = false;
    taken_ticks_ = glimpse.ticks();
    Scenery* scenery = found_.add_scenery();
    scenery->set_ticks(glimpse.ticks());
    // The usual square from the middle would leave out half of a wide picture, and with it the
    // place.
    const YuvPlanes& picture = glimpse.view_to_warp().planes;
    embedder_.Add(picture, WholeOf(picture), [scenery](std::span<const float> embedding) {
      scenery->mutable_embedding()->Assign(embedding.begin(), embedding.end());
    });
  }

  void Finish(Observed& observed) override {
    embedder_.Flush();
    observed.MergeFrom(found_);
  }

 private:
  int64_t second_;
  PictureEmbedder embedder_;
  bool jumped_ = false;
  std::optional<int64_t> taken_ticks_;
  Observed found_;
};

}  // namespace

std::unique_ptr<PictureSense> MakeScenerySense(const Film& film, const Model& model) {
  return std::make_unique<ScenerySense>(film, model);
}

}  // namespace cineloom
