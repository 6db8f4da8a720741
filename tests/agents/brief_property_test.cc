#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "agents/brief.h"
#include "support/dice.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// The reader's own words, numbers at its limits and stray marks, in no sensible order.
std::string SomeJumble(Dice& dice) {
  static const std::vector<std::string_view> words = Split(
      "the|then|and|until|before|after|from|to|between|first|last|second|every|each|shot|shots|"
      "scene|line|seconds|minutes|half|third|at most|at least|about|no|without|except|twice|times|"
      "in reverse|start with|end with|show|says|rain|Ann|0|3|-1|1.5|1:30|99:99:99|50%|2nd|twelve|"
      "hundred|2147483648|99999999999999999999|1e999|bpm|music|titled|x|-|,|.|;|:|(|)|\"|“|'|\n|"
      "\n1.|然后|第|三|个|镜头|秒|最后|不要|，",
      '|');
  std::string text;
  for (int64_t count = dice.Between(1, 14); count > 0; --count) {
    text += dice.Pick(words);
    if (!dice.OneIn(6)) text += ' ';
  }
  return text;
}

bool IsSane(const Length& length) {
  return std::ranges::all_of(std::array{length.target, length.min, length.max}, [](auto seconds) {
    return std::isfinite(seconds.value_or(0)) && seconds.value_or(0) >= 0;
  });
}

bool IsSane(const Request& request) {
  const Position position = request.position.value_or(Position{});
  return IsValidUtf8(request.text) && position.step >= 1 && !std::isnan(position.times.start) &&
         !std::isnan(position.times.end) &&
         std::ranges::all_of(request.terms, IsValidUtf8, &Term::text);
}

TEST(BriefPropertyTest, AnyJumbleOfWordsGivesASaneBrief) {
  const auto is_sane = [](const Request& request) { return IsSane(request); };
  Dice dice;
  for (int round = 0; round < 3000; ++round) {
    const std::string text = SomeJumble(dice);
    SCOPED_TRACE(text);
    const Brief brief = ReadBrief(text, Names());
    ASSERT_TRUE(IsSane(brief.length) && IsSane(brief.length_of_each));
    ASSERT_TRUE(std::ranges::all_of(brief.exclusions, is_sane));
    for (const Stage& stage : brief.stages) {
      ASSERT_TRUE(IsSane(stage.length) && stage.plays >= 1);
      ASSERT_TRUE(std::ranges::all_of(stage.parts, is_sane));
    }
  }
}

}  // namespace
}  // namespace cineloom
