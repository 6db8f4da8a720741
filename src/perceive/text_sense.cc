#include "perceive/text_sense.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "compute/strokes.h"
#include "networks/text_detector.h"
#include "networks/text_recognizer.h"
#include "perceive/ink.h"
#include "perceive/lettering.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"
#include "schema/unit.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Ink settles in a fifth of a second, and the networks run at most that often.
constexpr int kLooksPerSecond = 5;
constexpr int kMostPicturesPerSecond = 40;
// Lets text that starts with the range's last picture settle, at 60 pictures a second.
constexpr int kLookahead = 16;
// What the detector is shown around a band, as a share of the picture's shorter side.
constexpr float kBandMargin = 0.04F;
constexpr int kLeastInk = 12;

// A row that is in the picture now.
struct OpenRow : Reading {
  int64_t start_ticks = 0;
  // How much ink has been marked in it.
  int ink = 0;
};

// Boxes have margins that reach into the rows above and below.
Box MiddleOf(const Box& row) {
  return {row.x, row.y + row.height / 5, row.width, row.height * 3 / 5};
}

bool Collide(const Box& a, const Box& b) {
  return SharedArea(a, b) > std::min(a.Area(), b.Area()) / 2;
}

Box Widen(const Box& box, float margin, const Box& whole) {
  const float x = std::max(box.x - margin, 0.0F);
  const float y = std::max(box.y - margin, 0.0F);
  return {x, y, std::min(box.x + box.width + margin, whole.width) - x,
          std::min(box.y + box.height + margin, whole.height) - y};
}

// The ink map tells when text comes and goes, and the networks what it says. In doubt a row is
// closed and read again, since joining sightings later is easier than parting them.
class TextSense : public PictureSense {
 public:
  TextSense(const Film& film, const Range& range, const Toolkit& toolkit)
      : detector_(toolkit.text_detection()),
        recognizer_(toolkit.text_recognition()),
        least_score_(toolkit.text_recognition().threshold()),
        ticks_per_second_(film.ticks_per_second()),
        end_ticks_(range.end_ticks()) {}

  int lookahead() const override { return kLookahead; }

  void See(Glimpse& glimpse) override {
    const int64_t now = glimpse.ticks();
    if (now >= end_ticks_ && ++seen_ahead_ > kLookahead) return;
    if (!ticks_.empty() && (now - ticks_[0]) * kMostPicturesPerSecond < ticks_per_second_) return;
    ticks_.push_front(now);
    if (ticks_.size() > kOldestStroke) ticks_.pop_back();

    const auto lately = [&](int64_t ticks) {
      return (now - ticks) * kLooksPerSecond < ticks_per_second_;
    };
    const YuvPlanes& picture = glimpse.view().planes;
    whole_ = WholeOf(picture);
    const auto earlier = std::ranges::find_if_not(ticks_, lately);
    ink_.Push(picture.luma, static_cast<int>(earlier - ticks_.begin()) + 1);
    CloseVanished(now);
    if (looked_ticks_ && lately(*looked_ticks_)) return;
    for (const Box& band : ink_.FreshBands()) {
      Look(picture, band);
      looked_ticks_ = now;
    }
  }

  void Finish(Observed& observed) override {
    for (const OpenRow& row : open_) Record(row, std::max(end_ticks_, ticks_[0]));
    std::ranges::stable_sort(sightings_, {}, [](const TextSighting& sighting) {
      return std::tuple(sighting.start_ticks(), sighting.y(), sighting.x());
    });
    observed.mutable_text()->Add(sightings_.begin(), sightings_.end());
  }

 private:
  void CloseVanished(int64_t now) {
    std::erase_if(open_, [&](const OpenRow& row) {
      if (2 * ink_.Count(MiddleOf(row.box)).marked >= row.ink) return false;
      Record(row, now);
      // If it was only the background that changed, what is left settles and is read again.
      ink_.Renew(row.box);
      return true;
    });
  }

  void Look(const YuvPlanes& picture, const Box& band) {
    const float margin = kBandMargin * std::min(whole_.width, whole_.height);
    std::vector<Box> boxes;
    for (const Box& found : detector_.Find(picture, Widen(band, margin, whole_))) {
      if (!Collide(found, band)) continue;
      const Box box = FollowInk(found);
      const auto other = std::ranges::find_if(boxes, [&](const Box& b) { return Collide(b, box); });
      if (other == boxes.end()) {
        boxes.push_back(box);
      } else if (box.Area() > other->Area()) {
        *other = box;
      }
    }
    std::erase_if(boxes, [&](const Box& box) { return !IsNew(box); });
    for (Reading& reading : ReadLettering(recognizer_, picture, boxes)) {
      reading.text = OneLine(reading.text);
      if (!reading.text.empty() && reading.score >= least_score_) Open(std::move(reading));
    }

    for (OpenRow& row : open_) row.ink -= ink_.Count(MiddleOf(row.box)).marked;
    ink_.Mark(band);
    for (const Box& box : boxes) ink_.Mark(box);
    for (OpenRow& row : open_) row.ink += ink_.Count(MiddleOf(row.box)).marked;
  }

  // Against a busy background the detector may find only part of a row, so the box grows at each
  // end while the ink goes on at half its density.
  Box FollowInk(Box box) const {
    const auto density = [&](const Box& part) {
      const InkMap::Census ink = ink_.Count(MiddleOf(part));
      return static_cast<float>(ink.settled + ink.marked - ink.young) / part.width;
    };
    const float least = density(box) / 2;
    if (least <= 0) return box;
    const float step = box.height;
    while (density({box.x + box.width, box.y, step, box.height}) > least) box.width += step;
    while (density({box.x - step, box.y, step, box.height}) > least) {
      box.x -= step;
      box.width += step;
    }
    return box;
  }

  // Whether the box has ink that stands still and has not been read.
  bool IsNew(const Box& box) const {
    const InkMap::Census ink = ink_.Count(MiddleOf(box));
    return ink.settled >= kLeastInk && ink.settled + ink.marked > ink.young;
  }

  void Open(Reading reading) {
    const Box box = reading.box;
    const auto same = [&](const OpenRow& row) {
      return Collide(row.box, box) && row.text == reading.text;
    };
    if (std::ranges::any_of(open_, same)) return;
    const InkMap::Census ink = ink_.Count(MiddleOf(box));
    const int64_t start_ticks = ticks_[std::min<size_t>(ink.age, ticks_.size()) - 1];
    std::erase_if(open_, [&](const OpenRow& row) {
      if (!Collide(row.box, box)) return false;
      Record(row, start_ticks);
      return true;
    });
    open_.push_back({std::move(reading), start_ticks, ink.marked});
  }

  void Record(const OpenRow& row, int64_t end_ticks) {
    if (row.start_ticks >= std::min(end_ticks, end_ticks_)) return;
    const Box box = Widen(row.box, 0, whole_);
    TextSighting& sighting = sightings_.emplace_back();
    sighting.set_start_ticks(row.start_ticks);
    sighting.set_end_ticks(end_ticks);
    sighting.set_x(box.x / whole_.width);
    sighting.set_y(box.y / whole_.height);
    sighting.set_width(box.width / whole_.width);
    sighting.set_height(box.height / whole_.height);
    sighting.set_score(row.score);
    sighting.set_text(row.text);
  }

  TextDetector detector_;
  TextRecognizer recognizer_;
  float least_score_;
  int64_t ticks_per_second_;
  int64_t end_ticks_;
  int seen_ahead_ = 0;
  Box whole_;
  InkMap ink_;
  // Of the pictures that the ink map took, the latest first.
  std::deque<int64_t> ticks_;
  std::optional<int64_t> looked_ticks_;
  std::vector<OpenRow> open_;
  std::vector<TextSighting> sightings_;
};

}  // namespace

std::unique_ptr<PictureSense> MakeTextSense(const Film& film, const Range& range,
                                            const Toolkit& toolkit) {
  return std::make_unique<TextSense>(film, range, toolkit);
}

}  // namespace cineloom
