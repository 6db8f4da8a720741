#include "llm/reply_check.h"

#include <gmock/gmock.h>

namespace cineloom {
namespace {

using testing::HasSubstr;

Verdict Judge(const std::string& text, Reply::Ending ending = Reply::Ending::kWhole) {
  Question question;
  question.schema = R"({"type":"object","required":["shots"],"additionalProperties":false,
    "properties":{
      "shots":{"type":"array","minItems":1,"maxItems":3,"items":{"type":"integer","minimum":0}},
      "end":{"type":"number","maximum":10.5},
      "mood":{"enum":["calm","tense"]},
      "note":{"type":["string","null"],"minLength":2,"maxLength":12},
      "cast":{"type":"object","additionalProperties":{"type":"boolean"}}}})";
  return JudgeReply({ending, text}, question);
}

TEST(ReplyCheckTest, FindsTheJsonAmongOtherText) {
  for (const char* text : {
           R"({"shots": [2]})",
           "<think>{\"shots\":[1]}?</think>Here:\n```json\n{\"shots\":[2]}\n```",
           R"(Perhaps {"shots":[1]}.</think>{"shots":[2]})",
           R"(A draft: {"shots":[1]}. No, rather {"shots":[2]}. I hope {this} helps!)",
           R"(Sets such as {1, 2 aside, {"shots":[2]} fits {"type":"object"})",
           R"([{"shots":[2]}])",
           R"({"shots": [2, ], })",
           R"({"shots":[2.0]})",
           "\xEF\xBB\xBF{\"shots\":[2]}",
       }) {
    EXPECT_EQ(Judge(text).json, R"({"shots":[2]})") << text;
  }
}

TEST(ReplyCheckTest, LeavesStringsAsTheyAre) {
  EXPECT_EQ(Judge(R"({"shots":[2],"note":"</think>"})").json, R"({"shots":[2],"note":"</think>"})");
  EXPECT_EQ(Judge(R"(So: {"shots":[2],"note":",} \" \\"})").json,
            R"({"shots":[2],"note":",} \" \\"})");
  EXPECT_EQ(Judge("{\"shots\":[2],\"note\":\"a\nb\"}").json, R"({"shots":[2],"note":"a\nb"})");
}

TEST(ReplyCheckTest, TakesNoDraftOrFragmentForAnAnswer) {
  for (const char* text : {
           "Sorry.",
           R"(<think>Maybe {"shots":[1]})",
           R"({"answer":{"shots":[1]},"more":[)",
           R"(Not {"shots":[1]} but {"shots":[2,)",
           R"({"broken" {"shots":[1]}})",
       }) {
    EXPECT_EQ(Judge(text).complaint, "the reply is not a JSON object") << text;
  }
  EXPECT_EQ(Judge(" \n").complaint, "the reply is empty");
  EXPECT_NE(
      Judge("{\"shots\":" + std::string(100000, '[') + std::string(100000, ']') + "}").complaint,
      "");
}

TEST(ReplyCheckTest, TakesACutReplyOnlyIfItIsWhole) {
  EXPECT_EQ(Judge("{\"shots\":[2]}\n\n\n", Reply::Ending::kCutOff).json, R"({"shots":[2]})");
  EXPECT_THAT(Judge(R"(Say {"shots":[1]}, or)", Reply::Ending::kCutOff).complaint,
              HasSubstr("cut off"));
}

TEST(ReplyCheckTest, NamesEachFaultAgainstTheSchema) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"shot_list":[2]})", R"(lacks the key "shots"; the reply must not have the key)"},
      {R"({"shots":2})", R"(shots must be of type "array", not 2)"},
      {R"({"shots":[]})", "shots must have at least 1 items, not 0"},
      {R"({"shots":[1,2,3,4]})", "shots must have at most 3 items, not 4"},
      {R"({"shots":[1,"2"]})", R"(shots[1] must be of type "integer")"},
      {R"({"shots":[1.5]})", R"(shots[0] must be of type "integer")"},
      {R"({"shots":[-1]})", "shots[0] must be at least 0, not -1"},
      {R"({"shots":[4294967298]})", "shots[0] is out of range"},
      {R"({"shots":[1],"end":50})", "end must be at most 10.5, not 50"},
      {R"({"shots":[1],"mood":"glad"})", R"(mood must be one of ["calm","tense"])"},
      {R"({"shots":[1],"note":"好"})", "note must have at least 2 characters, not 1"},
      {R"({"shots":[1],"note":"far too many words"})", "note must have at most 12"},
      {R"({"shots":[1],"cast":{"a":1}})", R"(cast.a must be of type "boolean")"},
  };
  for (const auto& [text, complaint] : cases) {
    EXPECT_THAT(Judge(text).complaint, HasSubstr(complaint));
    EXPECT_EQ(Judge(text).json, "");
  }
  EXPECT_EQ(Judge(R"({"shots":[0],"end":10.5,"mood":"calm","note":null})").complaint, "");
  EXPECT_EQ(Judge(R"({"shots":[0],"note":"十二个汉字不算三十六个字"})").complaint, "");
}

}  // namespace
}  // namespace cineloom
