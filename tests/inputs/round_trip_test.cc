#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "base/time.h"
#include "inputs/cut_range.h"
#include "inputs/instruction_file.h"
#include "inputs/job_file.h"
#include "inputs/timecode.h"
#include "support/some_text.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

// Ids and texts.
using WrittenList = std::vector<std::pair<std::string, std::string>>;

WrittenList SomeList(Dice& dice) {
  WrittenList list(dice.Between(1, 5));
  for (size_t i = 0; i < list.size(); ++i) list[i] = {fmt::format("edit-{}", i), SomeLine(dice)};
  return list;
}

WrittenList ListOf(const std::vector<Instruction>& instructions) {
  WrittenList list;
  list.reserve(instructions.size());
  for (const Instruction& one : instructions) list.emplace_back(one.id(), one.text());
  return list;
}

// Between two of `quote`, and with `escape` before each of its own.
std::string Enquoted(const std::string& text, char quote, char escape) {
  std::string quoted(1, quote);
  for (const char byte : text) quoted.append(byte == quote ? 1 : 0, escape).append(1, byte);
  return quoted + quote;
}

TEST(ListPropertyTest, ATableIsReadBackHoweverItIsSaved) {
  const ScratchFolder folder;
  Dice dice;
  for (int round = 0; round < 100; ++round) {
    const WrittenList list = SomeList(dice);
    const char separator = dice.Pick(std::string_view(",;\t"));
    std::string text = dice.OneIn(2) ? "Edits for Friday\n\n" : "";
    text += fmt::format("ID{}Instruction\n", separator);
    for (const auto& [id, words] : list) {
      const bool quoted = dice.OneIn(2) || words.find(separator) != std::string::npos;
      text += id + separator + (quoted ? Enquoted(words, '"', '"') : words) + '\n';
      if (dice.OneIn(4)) text += {separator, '\n'};
    }
    ASSERT_EQ(ListOf(ReadInstructionFile(folder.Write("list.csv", SavedSomehow(text, dice)))), list)
        << text;
  }
}

TEST(ListPropertyTest, JsonIsReadBackAmongCommentsAndSpareCommas) {
  constexpr auto kGaps = std::to_array({"", " ", "\n", " // \"a\n", "/* } */", "\n# [\n"});
  const ScratchFolder folder;
  Dice dice;
  for (int round = 0; round < 100; ++round) {
    const WrittenList list = SomeList(dice);
    const bool array = dice.OneIn(2);
    std::string text = array ? "[" : "";
    for (const auto& [id, words] : list) {
      text += fmt::format(R"({{"id": "{}",{})", id, dice.Pick(kGaps));
      text += R"("instruction": )" + Enquoted(words, '"', '\\') + (dice.OneIn(2) ? "," : "");
      text.append(dice.Pick(kGaps)).append(array ? "},\n" : "}\n");
    }
    if (array) text += "]\n";
    ASSERT_EQ(ListOf(ReadInstructionFile(folder.Write("list", SavedSomehow(text, dice)))), list)
        << text;
  }
}

TEST(ListPropertyTest, AJobIsReadBackHoweverItIsSaved) {
  const ScratchFolder folder;
  Dice dice;
  for (int round = 0; round < 100; ++round) {
    const WrittenList list = SomeList(dice);
    std::string text = "films: films\nout: edits\ninstructions:\n";
    for (const auto& [id, words] : list) {
      text += fmt::format("  - id: {}\n    instruction: {}\n", id,
                          dice.OneIn(2) ? Enquoted(words, '\'', '\'') : "|\n      " + words);
    }
    const Job job = ReadJobFile(folder.Write("job.yaml", SavedSomehow(text, dice)));
    ASSERT_EQ(ListOf(job.instructions), list) << text;
  }
}

TEST(TimecodePropertyTest, EveryFrameOfADayHasItsOwnLabel) {
  constexpr auto kRates = std::to_array({23.976, 24.0, 25.0, 29.97, 30.0, 50.0, 59.94, 120.0});
  Dice dice;
  for (int round = 0; round < 20000; ++round) {
    const double rate = ExactRate(dice.Pick(kRates));
    const bool drop_frame = MayDropFrames(rate) && dice.OneIn(2);
    // Labels are dropped where a minute starts.
    const int64_t minute = std::llround(static_cast<double>(dice.Between(1, 1438)) * 60 * rate);
    const int64_t frame = minute + dice.Between(-60, 60);
    const std::string label = FormatTimecode(frame, rate, drop_frame);
    const Timecode timecode = ParseTimecode(label).value_or(Timecode{});
    ASSERT_EQ(FramesOf(timecode, rate), frame) << label << " at " << rate;
    // Their purpose: to keep to the clock on the wall, but for a few frames.
    const double seconds = timecode.whole_seconds + timecode.frame / rate;
    ASSERT_TRUE(!drop_frame || std::abs(seconds - static_cast<double>(frame) / rate) < 0.2)
        << label;
  }
}

TEST(TimecodePropertyTest, APrintedClockIsReadBack) {
  Dice dice;
  for (int round = 0; round < 5000; ++round) {
    const double seconds = Time{dice.OfAnySize(30) - 1, kMilliseconds}.Seconds();
    ASSERT_NEAR(ParseSeconds(FormatClock(seconds)).value_or(-1), seconds, 1e-6);
  }
}

}  // namespace
}  // namespace cineloom
