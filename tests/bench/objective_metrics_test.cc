#include "bench/objective_metrics.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using ObjectiveMetricsTest = SharedFilesTest;

TEST_F(ObjectiveMetricsTest, AudioSimilarityGivesTheOfficialScores) {
  const std::filesystem::path folder = Shared("benchmarks/ave-compass/audio-similarity");
  const auto cases = nlohmann::ordered_json::parse(ReadFile(folder / "expected.json"));
  ASSERT_GE(cases.size(), 12);
  for (const nlohmann::ordered_json& pair : cases) {
    SCOPED_TRACE(pair.dump());
    const nlohmann::ordered_json& expected = pair.at("result");
    const ObjectiveScore found = AudioSimilarity(folder / pair.at("source").get<std::string>(),
                                                 folder / pair.at("edited").get<std::string>());
    ASSERT_EQ(found.score.has_value(), !expected.at("score").is_null());
    EXPECT_EQ(found.warning.empty(), found.score.has_value());
    if (!found.score) continue;
    EXPECT_NEAR(found.score.value_or(-1), expected.at("score").get<double>(), 1e-5);
    EXPECT_EQ(found.details.size(), expected.at("details").size());
    for (const auto& [name, value] : found.details) {
      const nlohmann::ordered_json& wanted = expected.at("details").at(name);
      if (const double* number = std::get_if<double>(&value)) {
        EXPECT_NEAR(*number, wanted.get<double>(), 1e-5) << name;
      } else {
        std::visit([&](const auto& exact) { EXPECT_EQ(nlohmann::ordered_json(exact), wanted); },
                   value);
      }
    }
  }
}

TEST_F(ObjectiveMetricsTest, WhatIsMissingIsNamedAndNeverZero) {
  const std::filesystem::path input = Shared("benchmarks/ave-compass/unanswered/input");
  const ObjectiveScore silent =
      AudioSimilarity(input / "videos/clip.mp4", input / "edited_videos/clip.06.mp4");
  EXPECT_FALSE(silent.score);
  EXPECT_THAT(silent.warning, testing::HasSubstr("clip.06.mp4: it has no sound track"));
  const ObjectiveScore blind = SubjectConsistency(input / "videos/clip.mp4", nullptr, {});
  EXPECT_FALSE(blind.score);
  EXPECT_THAT(blind.warning, testing::HasSubstr("missing DINOv2"));
}

}  // namespace
}  // namespace cineloom
