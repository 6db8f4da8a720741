#include "render/cover.h"

#include <gtest/gtest.h>

#include "render/grey_picture.h"

namespace cineloom {
namespace {

constexpr int kCoverSide = 64;

// In a film of ten frames a second, with one sighting at `face_frame`.
void AddAppearance(Memory& film, int character, int frames, int face_frame, float turn) {
  Appearance& appearance = *film.add_appearances();
  appearance.set_character(character);
  appearance.set_start_ticks(face_frame);
  appearance.set_end_ticks(face_frame + frames);
  appearance.add_faces(film.observed().faces_size());
  FaceSighting& face = *film.mutable_observed()->add_faces();
  face.set_ticks(face_frame);
  face.set_width(0.4F);
  face.set_height(0.4F);
  face.set_score(1);
  face.set_turn(turn);
}

TEST(CoverTest, IsTheMainCharactersSharpestFrontalView) {
  constexpr Rational kTick{1, 10};
  constexpr int kBlurred = 10;
  constexpr int kProfile = 20;
  constexpr int kBest = 30;
  Sources sources;
  Memory& film = sources["quay"];
  film.mutable_film()->set_ticks_per_second(kTick.den);
  film.mutable_film()->set_duration_ticks(50);
  film.mutable_film()->set_display_width(kCoverSide);
  film.mutable_film()->set_display_height(kCoverSide);
  film.mutable_media()->set_rate_num(kTick.den);
  film.mutable_media()->set_rate_den(1);
  film.add_characters()->set_name("Extra");
  film.add_characters()->set_name("Hero");
  AddAppearance(film, 0, 10, 0, 0);
  AddAppearance(film, 1, 10, kBlurred, 0);
  AddAppearance(film, 1, 10, kProfile, 1);
  AddAppearance(film, 1, 10, kBest, 0.3F);
  Timeline timeline{{{"c1", "quay", 0, {0, kTick}, {50, kTick}, "", ""}}, {}};
  timeline.dressing.cover.title = "";

  const Schedule schedule = MakeSchedule(timeline, sources);
  CoverMaker maker(timeline, sources, schedule);
  for (int frame = 0; frame < schedule.Frames(); ++frame) {
    // Its grey tells which frame it is, and a dot is its detail.
    const FramePtr picture = GreyPicture(kCoverSide, static_cast<uint8_t>(110 + frame));
    if (frame != kBlurred) PaintStencil(*picture, {8, 8, 1, 1, {255}}, kWhiteLuma, 1);
    maker.Watch(*picture, frame);
  }
  Typesetter typesetter(schedule.canvas, "");
  EXPECT_EQ(LumaOf(*maker.Make(typesetter)).Row(0)[0], 110 + kBest);
}

}  // namespace
}  // namespace cineloom
