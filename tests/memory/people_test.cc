#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "memory/characters.h"
#include "memory/corrections.h"
#include "memory/link_people.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr int kSearchTicks = 250;
constexpr int kShotTicks = 4000;

// Different people's are orthogonal.
Embedding PrintOf(int person) {
  Embedding print(8);
  print[person] = 1;
  return print;
}

enum class Lips { kStill, kTalking };

// A film of 4 s shots, made of observations. People stand in slots from left to right.
class PeopleTest : public testing::Test {
 protected:
  PeopleTest() {
    memory.mutable_film()->set_ticks_per_second(1000);
    Likeness& likeness = *observed.mutable_likeness();
    likeness.set_face(0.4F);
    likeness.set_body(0.55F);
    likeness.set_voice(0.45F);
    memory.add_events();
  }

  struct Figure {
    int person = 0;
    Lips lips = Lips::kStill;
    bool from_behind = false;
    float score = 0.95F;
  };

  // With a voice, a line fills the shot.
  void AddShot(const std::vector<Figure>& figures, int voice = -1, int tag = -1) {
    const int start = memory.shots_size() * kShotTicks;
    SetSpan(start, *memory.add_shots());
    for (int ticks = start; ticks < start + kShotTicks; ticks += kSearchTicks) {
      observed.add_face_search_ticks(ticks);
      for (size_t slot = 0; slot < figures.size(); ++slot)
        See(figures[slot], ticks, 0.3F * static_cast<float>(slot));
    }
    if (voice < 0) return;
    SetSpan(start, *observed.add_speech());
    VoiceSample& sample = *observed.add_voices();
    SetSpan(start, sample);
    Embed(voice, sample);
    Line& line = *memory.add_lines();
    SetSpan(start, line);
    line.set_character(tag);
  }

  void Cast(const std::string& name, int face = -1) {
    if (face >= 0) references.push_back({memory.characters_size(), PrintOf(face)});
    memory.add_characters()->set_name(name);
  }

  Memory Linked() const {
    Memory linked = memory;
    if (linked.events_size() == 1) linked.mutable_events(0)->set_shot_count(linked.shots_size());
    LinkPeople(references, linked);
    return linked;
  }

  static std::string NameOf(int character, const Memory& linked) {
    return character < 0 ? "" : linked.characters(character).name();
  }

  static std::vector<std::string> Speakers(const Memory& linked) {
    std::vector<std::string> names;
    for (const Line& line : linked.lines()) names.push_back(NameOf(line.character(), linked));
    return names;
  }

  static std::set<std::string> SeenIn(int shot, const Memory& linked) {
    std::set<std::string> names;
    for (const Appearance& one : linked.appearances()) {
      if (one.shot() == shot && one.character() >= 0) names.insert(NameOf(one.character(), linked));
    }
    return names;
  }

  Memory memory;
  Observed& observed = *memory.mutable_observed();
  std::vector<Reference> references;

 private:
  template <typename Row>
  static void SetSpan(int start, Row& row) {
    row.set_start_ticks(start);
    row.set_end_ticks(start + kShotTicks);
  }

  template <typename Row>
  static void Embed(int person, Row& row) {
    for (const float value : PrintOf(person)) row.add_embedding(value);
  }

  template <typename Row>
  static void Place(const Figure& figure, int ticks, float x, float height, Row& row) {
    row.set_ticks(ticks);
    row.set_x(x);
    row.set_width(0.2F);
    row.set_height(height);
    row.set_score(figure.score);
    Embed(figure.person, row);
  }

  void See(const Figure& figure, int ticks, float x) {
    if (ticks % 2000 == 0) {
      ObjectSighting& body = *observed.add_objects();
      body.set_label("person");
      Place(figure, ticks, x, 1, body);
    }
    if (figure.from_behind) return;
    Place(figure, ticks, x, 0.2F, *observed.add_faces());
    observed.add_lips(figure.lips == Lips::kTalking ? 1 : -1);
  }
};

TEST_F(PeopleTest, AVoiceNamesALineWhileOnlyTheListenerIsSeen) {
  Cast("Ada", 0);
  Cast("Bo", 1);
  AddShot({{0, Lips::kTalking}, {1}}, 0);
  AddShot({{1}}, 0);
  AddShot({{1}}, 5);
  const Memory linked = Linked();
  EXPECT_THAT(Speakers(linked), ElementsAre("Ada", "Ada", ""));
  EXPECT_EQ(linked.lines(1).basis(), Line::VOICE);
}

TEST_F(PeopleTest, TwoTalkingFacesOrSilenceAnchorNothing) {
  AddShot({{0, Lips::kTalking}, {1, Lips::kTalking}}, 0);
  AddShot({{0, Lips::kTalking}}, 0);
  observed.mutable_speech()->RemoveLast();
  EXPECT_THAT(Speakers(Linked()), ElementsAre("", ""));
}

TEST_F(PeopleTest, VoicesOverruleLipsThatMovedToAnothersLine) {
  for (int round = 0; round < 3; ++round) {
    AddShot({{0, Lips::kTalking}}, 0);
    AddShot({{1, Lips::kTalking}}, 1);
  }
  AddShot({{1, Lips::kTalking}}, 0);
  const std::vector<std::string> speakers = Speakers(Linked());
  EXPECT_NE(speakers[0], speakers[1]);
  EXPECT_EQ(speakers.back(), speakers[0]);
}

TEST_F(PeopleTest, TagsNameAFaceAndTeachAVoice) {
  Cast("Ada");
  AddShot({{0, Lips::kTalking}}, 0, 0);
  AddShot({{0, Lips::kTalking}}, 0, 0);
  AddShot({{1}}, 0);
  const Memory linked = Linked();
  EXPECT_THAT(SeenIn(0, linked), ElementsAre("Ada"));
  EXPECT_THAT(SeenIn(2, linked), ElementsAre("Person 1"));
  EXPECT_THAT(Speakers(linked), ElementsAre("Ada", "Ada", "Ada"));
}

TEST_F(PeopleTest, ABodyIsKnownFromBehindOnlyWithinItsEvent) {
  Cast("Ada", 0);
  AddShot({{0}});
  AddShot({{.person = 0, .from_behind = true}, {.person = 1, .from_behind = true}});
  AddShot({{.person = 0, .from_behind = true}});
  memory.mutable_events(0)->set_shot_count(2);
  Event& next = *memory.add_events();
  next.set_first_shot(2);
  next.set_shot_count(1);
  const Memory linked = Linked();
  EXPECT_THAT(SeenIn(1, linked), ElementsAre("Ada"));
  EXPECT_THAT(SeenIn(2, linked), IsEmpty());
}

TEST_F(PeopleTest, StrangersAreNumberedByScreenTimeAndNarratorsComeLast) {
  Cast("Person 2");
  AddShot({{0}, {.person = 2, .score = 0.7F}}, 7);
  AddShot({{1}}, 7);
  AddShot({{1}}, 7);
  const Memory linked = Linked();
  EXPECT_THAT(SeenIn(0, linked), ElementsAre("Person 3"));
  EXPECT_THAT(SeenIn(1, linked), ElementsAre("Person 1"));
  EXPECT_THAT(Speakers(linked), testing::Each("Person 4"));
}

TEST_F(PeopleTest, AVoiceIsNoStrangerWhileItsOwnerMayBeInView) {
  for (int shot = 0; shot < 3; ++shot) AddShot({{0}}, 0);
  observed.clear_lips();
  EXPECT_THAT(Speakers(Linked()), testing::Each(""));
}

TEST_F(PeopleTest, ADoubtfulFaceWithoutABodyTakesNoName) {
  Cast("Ada", 0);
  AddShot({{0}});
  AddShot({{.person = 0, .score = 0.7F}});
  observed.mutable_objects()->DeleteSubrange(2, 2);
  EXPECT_THAT(SeenIn(1, Linked()), IsEmpty());
}

TEST_F(PeopleTest, ABodyNamesNobodyWhereAllDressAlike) {
  Cast("Ada", 0);
  AddShot({{0}, {.person = 0, .from_behind = true}});
  AddShot({{.person = 0, .from_behind = true}});
  EXPECT_THAT(SeenIn(1, Linked()), IsEmpty());
}

TEST_F(PeopleTest, ACorrectionFollowsTheFaceWhenLabelsChange) {
  AddShot({{0}, {1}});
  AddShot({{0}});
  const Correction correction{PointAt(Linked(), 1), {"Bo", {}}};
  ASSERT_EQ(correction.from.name, "Person 2");
  AddShot({{1}});
  AddShot({{1}});
  Memory linked = Linked();
  EXPECT_EQ(ApplyCorrection(correction, linked), std::nullopt);
  EXPECT_THAT(SeenIn(0, linked), UnorderedElementsAre("Bo", "Person 2"));
  EXPECT_THAT(SeenIn(3, linked), ElementsAre("Bo"));
}

TEST_F(PeopleTest, ACorrectionNeverMergesTwoOfALaterCast) {
  AddShot({{0}});
  AddShot({{1}});
  const Correction correction{PointAt(Linked(), 0), {"Bo", {}}};
  Cast("Ada", 0);
  Cast("Bo", 1);
  Memory linked = Linked();
  EXPECT_NE(ApplyCorrection(correction, linked), std::nullopt);
  EXPECT_THAT(SeenIn(0, linked), ElementsAre("Ada"));
}

TEST_F(PeopleTest, AMergeNamesTheLinesThatSoundedLikeBoth) {
  AddShot({{0, Lips::kTalking}}, 0, 0);
  AddShot({{1, Lips::kTalking}}, 0, 1);
  AddShot({}, 0);
  Cast("Ada", 0);
  Cast("Young Ada", 1);
  Memory linked = Linked();
  EXPECT_EQ(ApplyCorrection({{"Young Ada", {}}, {"ada", {}}}, linked), std::nullopt);
  EXPECT_THAT(Speakers(linked), ElementsAre("Ada", "Ada", "Ada"));
  EXPECT_EQ(FindCharacter(linked, "young ada"), 0);
  EXPECT_EQ(linked.characters(0).screen_ticks(), 2 * kShotTicks);
}

TEST(ClusterTest, JoinsByTheMeanAndKeepsLabelsApart) {
  const auto at = [](float degrees) {
    return Embedding{std::cos(degrees / 57.3F), std::sin(degrees / 57.3F)};
  };
  const std::vector<Embedding> points{at(0), at(90), at(10), at(44), at(82)};
  std::vector<ClusterItem> items;
  items.reserve(points.size());
  for (const Embedding& point : points) items.push_back({point});
  // 44 is within reach of 10 alone, but not of the mean of 0 and 10.
  EXPECT_THAT(Cluster(items, 0.8F),
              ElementsAre(ElementsAre(0, 2), ElementsAre(1, 4), ElementsAre(3)));
  items[0].label = 1;
  items[2].label = 2;
  EXPECT_THAT(Cluster(items, 0.8F),
              ElementsAre(ElementsAre(0), ElementsAre(1, 4), ElementsAre(2, 3)));
}

}  // namespace
}  // namespace cineloom
