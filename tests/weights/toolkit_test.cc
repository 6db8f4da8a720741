#include "weights/toolkit.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/files.h"
#include "net/sha256.h"
#include "support/test_files.h"
#include "weights/cache.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> LackingRoles(const Toolkit& toolkit) {
  std::vector<std::string> roles;
  for (const Lack& lack : toolkit.lacks()) roles.push_back(lack.role());
  return roles;
}

// Choosing loads no network, so any bytes will do for a file that is known by its name.
class ToolkitTest : public SharedFilesTest {
 protected:
  ToolkitTest() {
    setenv("CINELOOM_HOME", home.path().c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    setenv("HF_HUB_OFFLINE", "1", 1);                 // NOLINT(concurrency-mt-unsafe)
  }

  void Put(std::initializer_list<const char*> names) const {
    for (const char* name : names) own.Write(name, name);
  }

  void Copy(const char* shared_name, const fs::path& name) const {
    own.Write(name, ReadFile(Shared("models") / shared_name));
  }

  ToolkitRequest Own(const std::string& profile = "") const { return {profile, {own.path()}, {}}; }

  ToolkitRequest Both(const std::string& profile = "") const {
    return {profile, {own.path(), Shared("models")}, {}};
  }

  ScratchFolder home;
  ScratchFolder own;
};

TEST_F(ToolkitTest, FastNeedsNothing) {
  const Toolkit toolkit = ChooseToolkit({"fast", {own.path() / "nowhere"}, {}});
  EXPECT_EQ(toolkit.profile(), "fast");
  EXPECT_EQ(ModelFor(toolkit, "face_detection"), nullptr);
  EXPECT_THAT(toolkit.lacks(), IsEmpty());
}

TEST_F(ToolkitTest, TheDefaultGoesOnAndNamesTheCommandThatMendsIt) {
  const Toolkit toolkit = ChooseToolkit(Both());
  EXPECT_EQ(toolkit.profile(), "standard");
  EXPECT_EQ(toolkit.face_searches_per_second(), 4);
  EXPECT_EQ(toolkit.face_detection().name(), "yunet-n");
  EXPECT_EQ(toolkit.lip_activity().name(), "lr-asd-ava");
  EXPECT_EQ(toolkit.face_recognition().dimensions(), 256);
  EXPECT_TRUE(fs::path(toolkit.face_recognition().path()).is_absolute());
  ASSERT_THAT(LackingRoles(toolkit),
              ElementsAre("voiceprint", "speech_to_text", "scenery", "text_embedding"));
  EXPECT_THAT(toolkit.lacks(1).text(),
              AllOf(HasSubstr("speech is not transcribed, as ggml-base.bin is not in"),
                    HasSubstr("run `cineloom models fetch --models " + own.path().string())));
}

TEST_F(ToolkitTest, ARoleGoesWithTheOneThatItNeeds) {
  Put({"campplus.onnx", "ggml-base.bin", "lr_asd_ava.onnx", "dinov2-small-export.onnx"});
  Copy("face-reidentification-retail-0095.onnx", "face-reidentification-retail-0095.onnx");
  const Toolkit toolkit = ChooseToolkit(Own());
  for (const char* role : {"voiceprint", "speech_to_text", "lip_activity", "face_recognition"}) {
    EXPECT_EQ(ModelFor(toolkit, role), nullptr) << role;
  }
  EXPECT_EQ(toolkit.scenery().digest(), Sha256OfBytes("dinov2-small-export.onnx"));
  EXPECT_THAT(LackingRoles(toolkit), ElementsAre("voice_activity", "face_detection",
                                                 "object_detection", "text_embedding"));
}

TEST_F(ToolkitTest, ANamedProfileListsAllThatIsMissingButLips) {
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit(Own("full")); }),
              AllOf(HasSubstr("face_recognition"), HasSubstr("ggml-large-v3-turbo-q5_0.bin"),
                    HasSubstr("shot_detection"), HasSubstr("models fetch --profile full"),
                    Not(HasSubstr("lip_activity"))));
}

TEST_F(ToolkitTest, FullTakesTheBestThatAFolderHas) {
  Put({"campplus.onnx", "ggml-tiny.bin", "ggml-base.bin", "dinov2-small-export.onnx",
       "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx", "transnetv2-export.onnx"});
  const Toolkit toolkit = ChooseToolkit(Both("full"));
  EXPECT_EQ(toolkit.speech_to_text().name(), "whisper-base");
  EXPECT_EQ(toolkit.shot_detection().name(), "transnetv2-export");
  EXPECT_EQ(toolkit.face_search_side(), 1280);
  // Folders that were filled before there was search still serve.
  EXPECT_THAT(LackingRoles(toolkit), ElementsAre("text_embedding", "picture_embedding"));
}

TEST_F(ToolkitTest, StandardLooksAtPicturesOnlyIfTheModelIsThere) {
  EXPECT_THAT(LackingRoles(ChooseToolkit(Own())), Not(testing::Contains("picture_embedding")));
  Put({"siglip2-base-vision-export.onnx"});
  EXPECT_EQ(ChooseToolkit(Own()).picture_embedding().name(), "siglip2-export");
  EXPECT_FALSE(ChooseToolkit(Own("fast")).has_picture_embedding());

  ToolkitRequest request = Own("fast");
  request.models = {"siglip2-export"};
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit(request); }), HasSubstr("picture_query"));
}

TEST_F(ToolkitTest, SearchLooksForItsOwnModelsAlone) {
  const Toolkit none = ChooseSearchToolkit(Both());
  EXPECT_FALSE(none.has_face_detection());
  ASSERT_THAT(LackingRoles(none),
              ElementsAre("text_embedding", "picture_embedding", "picture_query"));
  EXPECT_THAT(none.lacks(0).text(),
              AllOf(HasSubstr("by keywords"), HasSubstr("fetch --profile fast --model minilm")));
  // The hub was not asked, or it would have been found forbidden.
  EXPECT_THAT(ChooseSearchToolkit({}).lacks(0).text(), HasSubstr("is not in the cache"));

  ToolkitRequest request = Own();
  request.models = {"minilm"};
  EXPECT_THAT(ErrorFrom([&] { ChooseSearchToolkit(request); }), HasSubstr("minilm.onnx is not in"));
}

TEST_F(ToolkitTest, PlanningGoesOnWithoutItsModelsUnlessTheyAreNamed) {
  const Toolkit none = ChoosePlanningToolkit(Both("standard"), /*entails=*/true);
  EXPECT_FALSE(none.has_face_detection());
  ASSERT_THAT(LackingRoles(none), ElementsAre("text_embedding", "entailment"));
  EXPECT_THAT(none.lacks(0).text(), AllOf(HasSubstr("planning goes by keywords"),
                                          HasSubstr("fetch --profile fast --model minilm-l12")));
  EXPECT_THAT(LackingRoles(ChoosePlanningToolkit(Own(), false)), ElementsAre("text_embedding"));
  EXPECT_THAT(ChoosePlanningToolkit(Own("fast"), true).lacks(), IsEmpty());

  ToolkitRequest request = Own("fast");
  request.models = {"nli-minilm"};
  EXPECT_THAT(ErrorFrom([&] { ChoosePlanningToolkit(request, true); }),
              HasSubstr("nli-minilm-l6.safetensors is not in"));
  EXPECT_THAT(ChooseToolkit(request).lacks(), IsEmpty());
}

TEST_F(ToolkitTest, AChatModelIsNotForAnalysis) {
  EXPECT_THAT(ErrorFrom([] { ChooseToolkit({"fast", {}, {"qwen3-vl-4b"}}); }),
              HasSubstr("tools/serve-llm --model qwen3-vl-4b"));
}

TEST_F(ToolkitTest, OcrIsAskedForByName) {
  ToolkitRequest request = Both();
  request.ocr = true;
  Put({"PP-OCRv6_det_small.onnx"});
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit(request); }),
              AllOf(HasSubstr("text_recognition"), HasSubstr("--ocr"), Not(HasSubstr("scenery"))));
  Put({"PP-OCRv6_rec_small.onnx"});
  EXPECT_EQ(ChooseToolkit(request).text_recognition().height(), 48);
}

TEST_F(ToolkitTest, ANamedModelBringsWhatItNeedsAndHasNoStandIn) {
  ToolkitRequest request = Both("fast");
  request.models = {"LR_ASD_talkset"};
  const Toolkit toolkit = ChooseToolkit(request);
  EXPECT_EQ(toolkit.lip_activity().name(), "lr-asd-talkset");
  EXPECT_TRUE(toolkit.has_face_detection() && toolkit.has_voice_activity());
  EXPECT_GT(toolkit.face_searches_per_second(), 0);
  EXPECT_FALSE(toolkit.has_object_detection());

  request.models = {"sface"};
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit(request); }), HasSubstr("face_recognition_sface"));
  request.models = {"sface", "retail-0095"};
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit(request); }), HasSubstr("name one of them"));
}

TEST_F(ToolkitTest, AFolderMayHaveTheLayoutOfTheHub) {
  const fs::path name = "opencv/face_detection_yunet/face_detection_yunet_2023mar.onnx";
  Copy("face_detection_yunet_2023mar.onnx", name);
  EXPECT_EQ(ChooseToolkit(Own()).face_detection().path(), (own.path() / name).native());
}

TEST_F(ToolkitTest, ADamagedFileIsReportedAndPassedOver) {
  Put({"yunet_n_dynamic.onnx"});
  EXPECT_THAT(ChooseToolkit(Own()).lacks(1).text(),
              HasSubstr("yunet_n_dynamic.onnx does not match its checksum"));

  Copy("face_detection_yunet_2023mar.onnx", "face_detection_yunet_2023mar.onnx");
  own.Write("dinov2-small-export.onnx", "version https://git-lfs.github.com/spec/v1\n");
  testing::internal::CaptureStderr();
  const Toolkit toolkit = ChooseToolkit(Own());
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("does not match its checksum"), HasSubstr("Git LFS pointer")));
  EXPECT_EQ(toolkit.face_detection().name(), "yunet-2023mar");
  EXPECT_FALSE(toolkit.has_scenery());
}

TEST_F(ToolkitTest, TheCacheTakesNoOtherFileForTheHubs) {
  home.Write("models/silero_vad.onnx", ReadFile(Shared("models/silero_vad.onnx")));
  home.Write("models/ggml-base.bin", "cut short");
  const Toolkit toolkit = ChooseToolkit({});
  EXPECT_TRUE(toolkit.has_voice_activity());
  EXPECT_FALSE(toolkit.has_speech_to_text());
  EXPECT_THAT(toolkit.lacks(1).text(), HasSubstr("HF_HUB_OFFLINE"));
}

TEST_F(ToolkitTest, AMistypedFolderIsNamed) {
  EXPECT_THAT(ChooseToolkit({"", {own.path() / "typo"}, {}}).lacks(0).text(), HasSubstr("typo"));
  EXPECT_THAT(ErrorFrom([&] { ChooseToolkit({"standard", {own.path() / "typo"}, {}}); }),
              HasSubstr("there is no folder"));
}

TEST_F(ToolkitTest, ALargeFileIsHashedAgainOnlyOnceItChanges) {
  const fs::path file = own.Write("large", std::string(5 << 20, 'a'));
  const std::string planted(64, 'f');
  NoteDigest(file, planted);
  EXPECT_EQ(DigestOf(file), planted);
  fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  EXPECT_EQ(DigestOf(file), Sha256OfFile(file));
}

TEST_F(ToolkitTest, AHomeThatCannotBeWrittenCostsOnlyTime) {
  home.Write("models", "a file where the cache would be");
  EXPECT_TRUE(ChooseToolkit(Both()).has_body_recognition());
}

using ExportedToolkitTest = ExportedModelsTest;

TEST_F(ExportedToolkitTest, SearchFindsBothItsModelsWithTheirVocabularies) {
  const Toolkit toolkit = ChooseSearchToolkit({"", {Exported(""), Exported("colours")}, {}});
  EXPECT_THAT(toolkit.lacks(), IsEmpty());
  EXPECT_EQ(toolkit.text_embedding().tokens(), 128);
  EXPECT_THAT(toolkit.picture_query().companion_path(), testing::EndsWith("text-export.spm"));
  EXPECT_TRUE(toolkit.has_picture_embedding());
  EXPECT_FALSE(toolkit.has_scenery());
}

}  // namespace
}  // namespace cineloom
