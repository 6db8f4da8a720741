#include "memory/events.h"

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "perceive/ambience.h"
#include "perceive/palette.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using testing::ElementsAre;

constexpr int64_t kTicksToAShot = 4000;
constexpr int kSceneShots = 12;

// Shots of 4 s in one colour, of which `vary` changes each by its scene and its place in it.
Memory MakeFilm(int scenes, const std::function<void(int, int, Memory&)>& vary,
                int scene_shots = kSceneShots) {
  Memory memory;
  memory.mutable_film()->set_ticks_per_second(1000);
  memory.mutable_film()->set_duration_ticks(kTicksToAShot * scenes * scene_shots);
  for (int row = 0; row < scenes * scene_shots; ++row) {
    Shot& shot = *memory.add_shots();
    shot.set_start_ticks(row * kTicksToAShot);
    shot.set_end_ticks((row + 1) * kTicksToAShot);
    shot.set_transition(row == 0 ? Shot::START : Shot::CUT);
    shot.mutable_palette()->resize(kPaletteBins, 0);
    shot.set_palette(0, 1);
    vary(row / scene_shots, row % scene_shots, memory);
  }
  return memory;
}

Shot& Latest(Memory& memory) { return *memory.mutable_shots()->rbegin(); }

void Paint(int bin, Memory& memory) { Latest(memory).mutable_palette()->SwapElements(0, bin); }

void Say(int character, const std::string& text, Memory& memory) {
  while (memory.characters_size() <= character) memory.add_characters();
  Line& line = *memory.add_lines();
  line.set_start_ticks(Latest(memory).start_ticks());
  line.set_end_ticks(Latest(memory).end_ticks());
  line.set_character(character);
  line.set_text(text);
}

// Checks on the way that the events cover the film.
std::vector<int> Starts(Memory memory) {
  GroupEvents(memory);
  std::vector<int> starts;
  int next = 0;
  for (const Event& event : memory.events()) {
    starts.push_back(event.first_shot());
    EXPECT_EQ(event.first_shot(), next);
    EXPECT_EQ(event.start_ticks(), next * kTicksToAShot);
    next += event.shot_count();
    EXPECT_EQ(event.end_ticks(), next * kTicksToAShot);
  }
  EXPECT_EQ(next, memory.shots_size());
  return starts;
}

TEST(EventsTest, LengthAloneSplitsNothing) {
  for (const int shots : {1, 2, 3, 500})
    EXPECT_THAT(Starts(MakeFilm(1, [](int, int, Memory&) {}, shots)), ElementsAre(0));
}

TEST(EventsTest, ColourPartsScenesButNotReverseViewsOrACutaway) {
  const auto vary = [](int scene, int shot, Memory& memory) {
    Paint(shot == 6 ? 20 + scene : 2 * scene + shot % 2, memory);
  };
  EXPECT_THAT(Starts(MakeFilm(4, vary)), ElementsAre(0, 12, 24, 36));
}

TEST(EventsTest, AShortFilmHasShortEvents) {
  const auto vary = [](int scene, int, Memory& memory) { Paint(scene, memory); };
  EXPECT_THAT(Starts(MakeFilm(3, vary, 2)), ElementsAre(0, 2, 4));
}

TEST(EventsTest, SceneryAlonePartsScenes) {
  const auto vary = [](int scene, int, Memory& memory) {
    Scenery& view = *memory.mutable_observed()->add_scenery();
    view.set_ticks(Latest(memory).start_ticks());
    view.mutable_embedding()->resize(4, 0);
    view.set_embedding(scene, 1);
  };
  EXPECT_THAT(Starts(MakeFilm(3, vary)), ElementsAre(0, 12, 24));
}

TEST(EventsTest, SoundAlonePartsScenes) {
  const auto vary = [](int scene, int, Memory& memory) {
    Ambience& row = *memory.mutable_observed()->add_ambience();
    row.set_ticks(Latest(memory).start_ticks());
    row.mutable_levels()->resize(kAmbienceBands, 40 + 15 * static_cast<float>(scene));
  };
  EXPECT_THAT(Starts(MakeFilm(3, vary)), ElementsAre(0, 12, 24));
}

TEST(EventsTest, WordsAlonePartScenesInAnyLanguage) {
  const std::vector<std::vector<std::string>> topics{{"The ships sailed", "A ship, the sails"},
                                                     {"医生来了", "快叫医生"},
                                                     {"Bake the bread", "The bread is baking"}};
  const auto vary = [&](int scene, int shot, Memory& memory) {
    Say(-1, topics[scene][shot % 2], memory);
  };
  EXPECT_THAT(Starts(MakeFilm(3, vary)), ElementsAre(0, 12, 24));
}

TEST(EventsTest, CastAlonePartsScenesWhateverItsOrder) {
  for (const bool reversed : {false, true}) {
    const auto vary = [&](int scene, int shot, Memory& memory) {
      const int person = 2 * scene + shot % 2;
      const int row = reversed ? 7 - person : person;
      Say(row, "Yes", memory);
      if (scene < 2) return;
      memory.mutable_lines()->rbegin()->set_character(-1);
      Appearance& seen = *memory.add_appearances();
      seen.set_shot(memory.shots_size() - 1);
      seen.set_character(row);
    };
    EXPECT_THAT(Starts(MakeFilm(4, vary)), ElementsAre(0, 12, 24, 36));
  }
}

TEST(EventsTest, AFadePartsLikeShots) {
  const auto vary = [](int scene, int shot, Memory& memory) {
    if (scene == 2 && shot == 0) Latest(memory).set_transition(Shot::FADE);
  };
  EXPECT_THAT(Starts(MakeFilm(4, vary)), ElementsAre(0, 24));
}

TEST(EventsTest, APauseDecidesWhereThePictureCannot) {
  for (const int pause : {11, 13}) {
    const auto vary = [&](int scene, int shot, Memory& memory) {
      const int row = scene * kSceneShots + shot;
      Paint(scene, memory);
      if (row >= 10 && row < 14) Latest(memory).clear_palette();
      if (row != pause - 1 && row != pause) Say(-1, "Yes", memory);
    };
    EXPECT_THAT(Starts(MakeFilm(2, vary)), ElementsAre(0, pause));
  }
}

}  // namespace
}  // namespace cineloom
