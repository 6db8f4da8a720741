// The fuzz targets without libFuzzer: on their seeds, on what it has found, and on seeded damage.
#include <gmock/gmock.h>

#include <algorithm>

#include "base/files.h"
#include "fuzz/target.h"
#include "support/dice.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

constexpr std::string_view kFuzzInputs = "tests/fuzz/inputs";

std::string Damaged(std::string bytes, const std::vector<std::string>& seeds, Dice& dice) {
  for (int64_t blows = dice.Between(1, 4); blows > 0; --blows) {
    const size_t at = dice.Below(bytes.size() + 1);
    const size_t lost = dice.OneIn(20) ? bytes.size() : dice.Below(4);
    const std::string& other = dice.Pick(seeds);
    const size_t from = dice.Below(other.size());
    bytes.replace(at, lost,
                  dice.OneIn(3) ? std::string(1, static_cast<char>(dice.Below(256)))
                                : other.substr(from, dice.Below(24)));
  }
  return bytes;
}

class FuzzTargetTest : public testing::TestWithParam<FuzzTarget> {
 protected:
  static std::vector<std::filesystem::path> Files() {
    return ListFolder(std::filesystem::path(kFuzzInputs) / GetParam().name);
  }

  bool Accepts(std::string_view bytes) const {
    return GetParam().Accepts({bytes, scratch_.path()});
  }

 private:
  ScratchFolder scratch_;
};

TEST_P(FuzzTargetTest, AcceptsOrRefusesEachKeptInputAsItsNameSays) {
  ASSERT_FALSE(Files().empty());
  for (const std::filesystem::path& file : Files()) {
    SCOPED_TRACE(file.native());
    EXPECT_EQ(Accepts(ReadFile(file)), !file.filename().native().starts_with("bad-"));
  }
}

TEST_P(FuzzTargetTest, KeepsItsPromisesOnDamagedInputs) {
  std::vector<std::string> seeds;
  std::ranges::transform(Files(), std::back_inserter(seeds),
                         [](const std::filesystem::path& file) { return ReadFile(file); });
  ASSERT_FALSE(seeds.empty());
  Dice dice;
  for (int round = 0; round < 500; ++round) {
    const std::string bytes = Damaged(dice.Pick(seeds), seeds, dice);
    ASSERT_NO_THROW(Accepts(bytes)) << testing::PrintToString(bytes);
  }
}

INSTANTIATE_TEST_SUITE_P(Parsers, FuzzTargetTest, testing::ValuesIn(AllFuzzTargets()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace cineloom
