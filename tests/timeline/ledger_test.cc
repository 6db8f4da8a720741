#include "timeline/ledger.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/test_files.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using testing::HasSubstr;

// Ten seconds, with cuts at 4, 6.5 and 9. A returns 2.5 s after it ends.
LedgerView FourClips() {
  return {.clips = {{"A", 4, {"A red Fox, running", "forest"}, {"early"}},
                    {"B", 2.5, {"Éclair on a plate"}, {"early"}},
                    {"A", 2.5, {}, {"late"}},
                    {"C", 1, {"city at night"}, {"late"}}},
          .transitions = {"cut", "cross_dissolve", "cut"},
          .bpm = 60,
          .target_seconds = 11};
}

Json OneEntry(const std::string& type, const std::string& spec) {
  return Json::array({{{"item_id", "L1"}, {"type", type}, {"spec", Json::parse(spec)}}});
}

bool Holds(const std::string& type, const std::string& spec, const LedgerView& view = FourClips()) {
  Ledger ledger = LedgerFromJson(OneEntry(type, spec));
  Recompute(view, ledger);
  EXPECT_NE(ledger[0].evidence, "") << type;
  return ledger[0].satisfied();
}

TEST(LedgerTest, EachTypePassesAtItsLimitAndFailsBeyond) {
  for (const auto& [type, passing, failing] : std::vector<std::array<std::string, 3>>{
           {"target_duration", R"({"value_sec": 12.0000005})", R"({"value_sec": 12.00001})"},
           {"target_duration", R"({"value_sec": 7, "tolerance_sec": 3})", R"({"value_sec": 7})"},
           {"duration_tolerance", R"({"tolerance_sec": 1})", R"({"tolerance_sec": 0.99})"},
           {"must_keep_clip", R"({"clip_ids": ["C", "early"]})", R"({"clip_ids": ["A", "D"]})"},
           {"must_exclude_clip", R"({"clip_ids": ["D"]})", R"({"clip_ids": ["D", "B"]})"},
           {"must_open_with", R"({"clip_id": "A"})", R"({"clip_id": "B"})"},
           {"must_close_with", R"({"clip_id": "C"})", R"({"clip_id": "A"})"},
           {"max_repeats_per_clip", R"({"max_count": 2})", R"({"max_count": 1})"},
           {"no_repeat_within_seconds", R"({"seconds": 2.5})", R"({"seconds": 2.51})"},
           {"pacing", R"({"min_avg_sec": 2.5})", R"({"min_avg_sec": 2.51})"},
           {"pacing", R"({"max_avg_sec": 2.5})", R"({"max_avg_sec": 2.49})"},
           {"pacing", R"({"trend": "accelerating"})", R"({"trend": "decelerating"})"},
           {"transition_style", R"({"styles": ["cut", "cross_dissolve"]})",
            R"({"styles": ["cut"]})"},
           {"music_sync_bpm", R"({"bpm": 62})", R"({"bpm": 62, "tolerance_bpm": 1})"},
           {"music_sync_beat", R"({"min_fraction": 0.66})", "{}"},
           {"music_sync_beat", R"({"tolerance_ms": 500})", R"({"tolerance_ms": 499})"},
           {"tag_inclusion", R"({"tags": ["fox-RUNNING", "éclair"]})",
            R"({"tags": ["red running"]})"},
           {"tag_inclusion", R"({"tags": ["forest"]})", R"({"tags": ["running forest"]})"},
           {"tag_exclusion", R"({"tags": ["nigh", "clair"]})", R"({"tags": ["sea", "at night"]})"},
           {"duration_range", R"({"min_sec": 10, "max_sec": 10})", R"({"max_sec": 9.99})"},
           {"duration_range", R"({"clip_ids": ["early", "late"], "min_sec": 3.5})",
            R"({"clip_ids": ["early", "late"], "min_sec": 3.6})"},
           {"clip_order", R"({"clip_ids": ["early", "late"]})", R"({"clip_ids": ["A", "B"]})"},
           {"no_flash_frames", R"({"min_sec": 1})", R"({"min_sec": 1.1})"}}) {
    EXPECT_TRUE(Holds(type, passing)) << type << passing;
    EXPECT_FALSE(Holds(type, failing)) << type << failing;
  }
}

TEST(LedgerTest, BeatsNeedMusicAndFollowItsOffset) {
  LedgerView view{.clips = {{"A", 0.25}, {"B", 1}, {"C", 1}}};
  EXPECT_FALSE(Holds("music_sync_bpm", R"({"bpm": 0})", view));
  EXPECT_FALSE(Holds("music_sync_beat", R"({"min_fraction": 0})", view));
  view.bpm = 120;
  EXPECT_FALSE(Holds("music_sync_beat", "{}", view));
  view.beat_offset_ms = 1750;
  EXPECT_TRUE(Holds("music_sync_beat", "{}", view));
  EXPECT_TRUE(Holds("music_sync_beat", "{}", {.clips = {{"A", 0.3}}, .bpm = 120}));
}

TEST(LedgerTest, FindsFootageThatIsShownTwiceAndWordsThatAreCut) {
  LedgerView view{
      .clips = {{"A", 9, {}, {}, "x", 0}, {"B", 1, {}, {}, "y", 3}, {"C", 1, {}, {}, "x", 9}}};
  EXPECT_TRUE(Holds("no_repeated_footage", "{}", view));
  EXPECT_TRUE(Holds("no_cut_in_word", "{}", view));
  view.clips[1].source = "x";
  view.clips[2].cuts_word = true;
  EXPECT_FALSE(Holds("no_repeated_footage", "{}", view));
  EXPECT_FALSE(Holds("no_cut_in_word", "{}", view));
  view.clips[1].may_repeat = true;
  EXPECT_TRUE(Holds("no_repeated_footage", "{}", view));
}

TEST(LedgerTest, ABadEntryIsAnErrorAndNeverAPass) {
  const auto error = [](const std::string& type, const std::string& spec) {
    return ErrorFrom([&] { LedgerFromJson(OneEntry(type, spec), LedgerTypes::kRefineCut); });
  };
  for (const char* type :
       {"target_duration", "duration_tolerance", "must_keep_clip", "must_exclude_clip",
        "must_open_with", "must_close_with", "max_repeats_per_clip", "no_repeat_within_seconds",
        "transition_style", "music_sync_bpm", "tag_inclusion", "tag_exclusion"}) {
    EXPECT_THAT(error(type, "{}"), HasSubstr("ledger entry L1: its spec lacks")) << type;
  }
  EXPECT_THAT(error("vibes", "{}"), HasSubstr("no type \"vibes\""));
  EXPECT_THAT(error("no_cut_in_word", "{}"), HasSubstr("no type"));
  EXPECT_THAT(error("pacing", R"({"trend": "up"})"), HasSubstr("accelerating"));
  EXPECT_THAT(error("pacing", "[]"), HasSubstr("the object \"spec\""));
  EXPECT_THAT(error("target_duration", R"({"value_sec": "9"})"), HasSubstr("must be a number"));
  EXPECT_THAT(error("must_keep_clip", R"({"clip_ids": "A"})"), HasSubstr("array of texts"));
  EXPECT_THAT(error("tag_exclusion", R"({"tags": ["?"]})"), HasSubstr("letter or digit"));
  EXPECT_THAT(ErrorFrom([] { Holds("duration_tolerance", R"({"tolerance_sec": 1})", {}); }),
              HasSubstr("target_duration"));
}

TEST(LedgerTest, MoreFaultsAreARegression) {
  Ledger fewer = LedgerFromJson(OneEntry("must_keep_clip", R"({"clip_ids": ["A", "D"]})"));
  Ledger more = fewer;
  Recompute(FourClips(), fewer);
  Recompute({}, more);
  EXPECT_TRUE(Regresses(fewer, more));
  EXPECT_FALSE(Regresses(more, fewer));
  EXPECT_FALSE(Regresses(more, more));
}

}  // namespace
}  // namespace cineloom
