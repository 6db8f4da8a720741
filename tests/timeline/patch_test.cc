#include "timeline/patch.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/test_files.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using testing::HasSubstr;

// A clip for each digit, which gives its id and its second.
Timeline ClipsOf(const std::string& digits, const std::string& film = "quay") {
  Timeline timeline{{}, {{film, "12-ab"}}};
  for (const char digit : digits) {
    const int number = digit - '0';
    timeline.clips.push_back({{'c', digit}, film, number, {number, {}}, {number + 1, {}}, "", ""});
  }
  return timeline;
}

TEST(PatchTest, AppliesEveryKindOfOperation) {
  EXPECT_EQ(ApplyPatch(ClipsOf("123"), Json::parse(R"([
      {"op": "test", "path": "/clips/0/end", "value": {"den": 1, "num": 1, "ticks": 2}},
      {"op": "move", "from": "/clips/2", "path": "/clips/0"},
      {"op": "copy", "from": "/clips/2", "path": "/clips/-"},
      {"op": "remove", "path": "/clips/2"},
      {"op": "replace", "path": "/clips/0/stage", "value": "x"},
      {"op": "add", "path": "/clips/0/stage", "value": ""}])")),
            ClipsOf("312"));
}

TEST(PatchTest, SaysWhatIsWrong) {
  for (const auto& [patch, error] : std::vector<std::pair<std::string, std::string>>{
           {R"({"op": "remove", "path": "/clips/0"})", "must be an array"},
           {R"([{"op": "remove", "path": "/clips/1"}, {"op": "remove", "path": "/clips/1"}])",
            "operation 2 of the patch fails: there is nothing at /clips/1"},
           {R"([7])", "needs the text \"op\""},
           {R"([{"op": "trim", "path": "/clips/0"}])", "trim"},
           {R"([{"op": "remove", "path": "clips"}])", "begin with '/'"},
           {R"([{"op": "replace", "path": "/clips/0"}])", "value"},
           {R"([{"op": "add", "path": "/clips/0/id/x", "value": 1}])", "neither an object"},
           {R"([{"op": "remove", "path": "/clips/0/id/x"}])", "nothing at"},
           {R"([{"op": "move", "from": "/clips/0", "path": "/clips/0/x"}])", "into itself"},
           {R"([{"op": "test", "path": "/clips/0/id", "value": "c2"}])", "is \"c1\""},
           {R"([{"op": "add", "path": "/clips/0/speed", "value": 2}])", "2 at /clips/0/speed"},
           {R"([{"op": "copy", "from": "/clips/0", "path": "/clips/-"}])", "two clips have the id"},
           {R"([{"op": "remove", "path": "/clips/0/end"}])", "no valid timeline"},
           {R"([{"op": "replace", "path": "/clips", "value": []}])", "no clips"}}) {
    const Json operations = Json::parse(patch);
    EXPECT_THAT(ErrorFrom([&] { ApplyPatch(ClipsOf("12"), operations); }), HasSubstr(error));
  }
}

TEST(PatchTest, CannotGrowADocumentWithoutBound) {
  const Json doubling(64, Json::parse(R"({"op": "copy", "from": "", "path": "/-"})"));
  EXPECT_THAT(ErrorFrom([&] { PatchJson(Json::array({std::string(1000, 'a')}), doubling); }),
              HasSubstr("may copy"));
  Json deepening = Json::array();
  for (int i = 0; i < 200; ++i) {
    deepening.push_back({{"op", "add"}, {"path", "/b"}, {"value", Json::object()}});
    deepening.push_back({{"op", "move"}, {"from", "/a"}, {"path", "/b/a"}});
    deepening.push_back({{"op", "move"}, {"from", "/b"}, {"path", "/a"}});
  }
  EXPECT_THAT(ErrorFrom([&] { PatchJson({{"a", 1}}, deepening); }), HasSubstr("nested more than"));
}

TEST(PatchTest, ThePatchBetweenTwoTimelinesLeadsFromOneToTheOther) {
  const std::vector<Timeline> all = {ClipsOf("123"), ClipsOf("321"), ClipsOf("42"),
                                     ClipsOf("15263"), ClipsOf("13", "a/b~c")};
  for (const Timeline& to : all) {
    EXPECT_EQ(ApplyPatch({}, PatchBetween({}, to)), to);
    for (const Timeline& from : all) EXPECT_EQ(ApplyPatch(from, PatchBetween(from, to)), to);
  }
  Timeline dressed = ClipsOf("123");
  dressed.dressing.title = "Quay";
  dressed.clips[1].transition = {Transition::Style::kWipe, kUsualTransitionLength};
  EXPECT_EQ(ApplyPatch(all[0], PatchBetween(all[0], dressed)), dressed);
  EXPECT_EQ(ApplyPatch(dressed, PatchBetween(dressed, all[0])), all[0]);
  Timeline longer = ClipsOf("23");
  longer.clips[1].end.ticks = 9;
  EXPECT_EQ(PatchBetween(ClipsOf("123"), longer), Json::parse(R"([
      {"op": "remove", "path": "/clips/0"},
      {"op": "replace", "path": "/clips/1/end/ticks", "value": 9}])"));
}

}  // namespace
}  // namespace cineloom
