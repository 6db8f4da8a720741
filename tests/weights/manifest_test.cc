#include "weights/manifest.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "base/files.h"
#include "net/sha256.h"
#include "support/test_files.h"
#include "weights/profiles.h"

namespace cineloom {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

TEST(ManifestTest, RolesAreTheModelFieldsOfToolkit) {
  std::set<std::string> fields;
  for (int i = 0; i < Toolkit::descriptor()->field_count(); ++i) {
    const auto& field = *Toolkit::descriptor()->field(i);
    if (field.message_type() == Model::descriptor()) fields.emplace(field.name());
  }
  std::set<std::string> roles;
  for (const ModelRole& role : ModelRoles()) {
    roles.insert(role.name);
    EXPECT_EQ(role.without.empty() && !role.Plans(), role.optional) << role.name;
    EXPECT_THAT(role.needs, testing::IsSubsetOf(fields)) << role.name;
  }
  EXPECT_EQ(roles, fields);
}

TEST(ManifestTest, NamesAreUniqueAndAllThatIsFetchedIsPinned) {
  std::map<std::string, std::string> checksums;
  for (const KnownModel& known : Manifest()) {
    SCOPED_TRACE(known.name());
    EXPECT_EQ(&ModelNamed(known.name()), &known);
    EXPECT_EQ(&ModelNamed(known.files.front().name), &known);
    for (const WeightFile& file : known.files) {
      // Models may share a file, if it is the same.
      const auto [first, is_new] = checksums.emplace(file.name, file.sha256);
      EXPECT_TRUE(is_new || (!file.sha256.empty() && first->second == file.sha256));
      EXPECT_THAT(file.sha256, MatchesRegex(known.OnHub() ? "[0-9a-f]{64}" : "([0-9a-f]{64})?"));
      EXPECT_EQ(file.size > 0, known.OnHub());
    }
  }
}

TEST(ManifestTest, PreProcessingIsWhole) {
  for (const KnownModel& known : Manifest()) {
    SCOPED_TRACE(known.name());
    const Model& model = known.model;
    const bool hears = known.role.starts_with("voice") || known.role == "speech_to_text";
    const bool reads = known.role == "text_embedding" || known.role == "entailment" ||
                       known.role == "picture_query";
    EXPECT_EQ(model.mean_size(), hears || reads || known.role == "chat" ? 0 : 3);
    EXPECT_EQ(model.tokens() > 0 && known.files.size() == 2, reads);
    EXPECT_EQ(model.deviation_size(), model.mean_size());
    EXPECT_EQ(model.landmarks_size(), known.role == "face_recognition" ? 10 : 0);
    // Search and planning rank, and need no threshold.
    if (model.dimensions() > 0 && !reads && !RoleNamed(known.role).search) {
      EXPECT_GT(model.threshold(), 0);
    }
  }
}

TEST(ManifestTest, TheBestProfileListsEveryModelButChatUnderItsRole) {
  size_t listed = 0;
  for (const auto& [role, names] : Profiles().back().models) {
    for (const std::string& name : names) EXPECT_EQ(ModelNamed(name).role, role);
    listed += names.size();
  }
  EXPECT_EQ(listed + std::ranges::count(Manifest(), "chat", &KnownModel::role), Manifest().size());
}

TEST(ManifestTest, TheHubCanFillEveryProfile) {
  for (const Profile& profile : Profiles()) {
    for (const ModelRole& role : ModelRoles()) {
      if (role.optional || !profile.models.contains(role.name)) continue;
      EXPECT_TRUE(std::ranges::any_of(profile.models.at(role.name), [](const std::string& name) {
        return ModelNamed(name).OnHub();
      })) << role.name;
    }
  }
}

TEST(ManifestTest, UnknownNamesListTheKnownOnes) {
  EXPECT_THAT(ErrorFrom([] { ModelNamed("arcface"); }), HasSubstr("sface, retail-0095"));
  EXPECT_THAT(ErrorFrom([] { ProfileNamed("best"); }), HasSubstr("fast, standard or full"));
}

using SharedModelsTest = SharedFilesTest;

TEST_F(SharedModelsTest, EachIsPinned) {
  int count = 0;
  for (const auto& path : ListFolder(Shared("models"))) {
    if (path.extension() != ".onnx") continue;
    EXPECT_EQ(ModelNamed(path.filename()).files.front().sha256, Sha256OfFile(path)) << path;
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace cineloom
