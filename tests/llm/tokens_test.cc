#include "llm/tokens.h"

#include <gtest/gtest.h>

namespace cineloom {
namespace {

// The counts are SmolLM2's, and for Chinese XLM-RoBERTa's.
TEST(TokensTest, GuessesNearRealTokenizers) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"At dawn the keeper climbs the lighthouse, finds the lamp shattered, and shouts for his "
       "daughter. She doesn't answer; her boat is gone.",
       31},
      {R"({"shots": [{"shot": 214, "summary": "A boat drifts.", "characters": ["C1", "C12"]}]})",
       36},
      {"黎明时分，看守人爬上灯塔，发现灯已经碎了。他大声呼唤女儿，却没有人回答。", 30},
  };
  for (const auto& [text, count] : cases) {
    EXPECT_NEAR(static_cast<double>(LikelyTokens(text)), count, 0.15 * count) << text;
  }
  EXPECT_EQ(LikelyTokens(""), 0);
  EXPECT_GT(LikelyTokens("\xFF\xC3"), 0);
}

}  // namespace
}  // namespace cineloom
