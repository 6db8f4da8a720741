#include "timeline/timeline_json.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/test_files.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using testing::HasSubstr;

Timeline Sample() {
  constexpr Rational kTick{1, 24000};
  // The second clip's ticks have no exact double.
  constexpr int64_t kLate = (int64_t{1} << 53) + 1;
  return {{{"c1", "quay", 4, {1001, kTick}, {2002, kTick}, "the tide", "a line"},
           {"c2", "quay", 0, {kLate, kTick}, {kLate + 2, kTick}, "", ""}},
          {{"quay", "12-ab"}}};
}

TEST(TimelineJsonTest, SurvivesAsText) {
  EXPECT_EQ(TimelineFromJson(Json::parse(TimelineToJson(Sample()).dump())), Sample());
}

TEST(TimelineJsonTest, SaysWhatIsWrongWithAChangedOne) {
  const auto with = [](const char* where, const Json& value) {
    Json json = TimelineToJson(Sample());
    json[Json::json_pointer(where)] = value;
    return ErrorFrom([&] { TimelineFromJson(json); });
  };
  EXPECT_THAT(with("/format_version", 2), HasSubstr("upgrade Cineloom"));
  EXPECT_THAT(with("/clips/0/end/ticks", 1001), HasSubstr("c1 does not end after it starts"));
  EXPECT_THAT(with("/clips/0/end/ticks", 2.5), HasSubstr("whole number"));
  EXPECT_THAT(with("/clips/0/end/den", 0), HasSubstr("from 1 up"));
  EXPECT_THAT(with("/clips/1/id", "c1"), HasSubstr("two clips have the id c1"));
  EXPECT_THAT(with("/clips/1/film", "dune"), HasSubstr("c2 is from dune"));
  EXPECT_THAT(with("/clips", Json::array()), HasSubstr("no clips"));
}

}  // namespace
}  // namespace cineloom
