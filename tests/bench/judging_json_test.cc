#include "bench/judging_json.h"

#include <gtest/gtest.h>

#include <cmath>

namespace cineloom::judging {
namespace {

TEST(ParseAsPythonTest, TakesNumbersThatAreNotFinite) {
  const Json values =
      ParseAsPython(R"([NaN,Infinity, -1e999, 1e-999, "NaN \" NaN", 4])").value_or(Json());
  ASSERT_EQ(values.size(), 6);
  EXPECT_EQ(AsNumber(values[0]), std::nullopt);
  EXPECT_EQ(AsNumber(values[1]), HUGE_VAL);
  EXPECT_EQ(AsNumber(values[2]), -HUGE_VAL);
  EXPECT_EQ(AsNumber(values[3]), 0);
  EXPECT_EQ(values[4], "NaN \" NaN");
}

TEST(ParseAsPythonTest, ReplacesOnlyLoneSurrogates) {
  EXPECT_EQ(ParseAsPython(R"("\ud83d \uDE00\ud83d\ude00 \\ud83d")"),
            Json("\uFFFD \uFFFD\U0001F600 \\ud83d"));
}

TEST(ParseAsPythonTest, RefusesWhatPythonDoes) {
  for (const char* text : {"", "[nan]", "[1,]", "{'a': 1}", R"("\ud8)", "\"\\"})
    EXPECT_EQ(ParseAsPython(text), std::nullopt) << text;
}

}  // namespace
}  // namespace cineloom::judging
