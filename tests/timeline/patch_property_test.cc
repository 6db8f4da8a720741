#include <gmock/gmock.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "support/dice.h"
#include "timeline/patch.h"
#include "timeline/timeline_json.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

// Some need escapes in a JSON pointer, or look like an index.
constexpr auto kAwkwardNames = std::to_array<const char*>({"quay", "a/b~c", "0", "-", "港", "~1"});

Time SomeMilliseconds(Dice& dice) { return {dice.Between(0, 3) * 700, kMilliseconds}; }

// The choices are few, so that two timelines have something in common.
Clip SomeClip(Dice& dice, int number) {
  const Rational base{1, dice.OneIn(4) ? 24000 : 25};
  const int64_t start = dice.Between(0, 2) * 100;
  Clip clip{std::to_string(number),
            dice.Pick(kAwkwardNames),
            number,
            {start, base},
            {start + dice.Between(1, 2), base},
            dice.Pick(kAwkwardNames),
            ""};
  if (dice.OneIn(2)) {
    clip.transition = {static_cast<Transition::Style>(dice.Below(4)), SomeMilliseconds(dice)};
  }
  while (dice.OneIn(3)) {
    clip.texts.push_back({static_cast<ClipText::Kind>(dice.Below(3)), dice.Pick(kAwkwardNames),
                          SomeMilliseconds(dice)});
  }
  return clip;
}

Timeline SomeTimeline(Dice& dice) {
  Timeline timeline;
  for (int number = 0; number < 6; ++number) {
    if (number > 0 && dice.OneIn(3)) continue;
    const Clip clip = SomeClip(dice, number);
    timeline.fingerprints[clip.film] = dice.Pick(kAwkwardNames);
    timeline.clips.insert(timeline.clips.begin() + dice.Between(0, std::ssize(timeline.clips)),
                          clip);
  }
  Dressing& dressing = timeline.dressing;
  dressing.fade_in = SomeMilliseconds(dice);
  if (dice.OneIn(2)) dressing.cover = {timeline.clips[0].film, SomeMilliseconds(dice), "Quay"};
  if (dice.OneIn(2)) dressing.music = Music{"/tide.flac", "", SomeMilliseconds(dice)};
  if (dice.OneIn(2)) dressing.loudness_lufs.reset();
  if (dice.OneIn(2)) dressing.output.rate = Rational{30000, 1001};
  return timeline;
}

// The place of any value in `document`, or of the document itself.
Json::json_pointer SomePlace(const Json& document, Dice& dice) {
  Json::json_pointer place;
  while (document.at(place).is_structured() && !document.at(place).empty() && !dice.OneIn(6)) {
    const Json& parent = document.at(place);
    const size_t index = dice.Below(parent.size());
    place /= parent.is_array() ? std::to_string(index)
                               : std::next(parent.begin(), static_cast<int>(index)).key();
  }
  return place;
}

TEST(PatchPropertyTest, TheStoredPatchBetweenAnyTwoTimelinesLeadsFromOneToTheOther) {
  Dice dice;
  Timeline from;
  for (int round = 0; round < 200; ++round) {
    const Timeline to = SomeTimeline(dice);
    const std::string patch = PatchBetween(from, to).dump();
    ASSERT_EQ(ApplyPatch(from, Json::parse(patch)), to) << patch;
    ASSERT_TRUE(PatchBetween(to, to).empty()) << round;
    from = to;
  }
}

TEST(PatchPropertyTest, AnyOperationIsRefusedOrLeavesATimelineThatCanBeStored) {
  constexpr auto kOperations = std::to_array({"add", "remove", "replace", "move", "copy", "test"});
  Dice dice;
  int applied = 0;
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    const Timeline before = SomeTimeline(dice);
    const Json document = TimelineToJson(before);
    const Json operation = {{"op", dice.Pick(kOperations)},
                            {"path", SomePlace(document, dice).to_string()},
                            {"from", SomePlace(document, dice).to_string()},
                            {"value", document.at(SomePlace(document, dice))}};
    Timeline after;
    try {
      after = ApplyPatch(before, Json::array({operation}));
    } catch (const Error&) {
      ++refused;
      continue;
    }
    ++applied;
    ASSERT_EQ(TimelineFromJson(Json::parse(TimelineToJson(after).dump())), after) << operation;
    ASSERT_EQ(ApplyPatch(after, PatchBetween(after, before)), before) << operation;
  }
  EXPECT_GT(applied, 50);
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace cineloom
