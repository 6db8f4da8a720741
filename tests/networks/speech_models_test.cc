#include <gmock/gmock.h>

#include <fstream>
#include <string>

#include "networks/transcriber.h"
#include "networks/voice_detector.h"
#include "networks/voice_embedder.h"
#include "schema/toolkit.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

using testing::HasSubstr;

class SpeechModelsTest : public ExportedModelsTest {
 protected:
  static Model ModelAt(const std::filesystem::path& path) {
    Model model;
    model.set_name("tested");
    model.set_path(path.native());
    return model;
  }
};

TEST_F(SpeechModelsTest, GraphsOfAnotherRoleAreRefused) {
  EXPECT_THAT(ErrorFrom([] { const VoiceDetector detector(ModelAt(Exported("campplus.onnx"))); }),
              HasSubstr("should be input[1,576]"));
  EXPECT_THAT(
      ErrorFrom([] { const VoiceEmbedder embedder(ModelAt(Shared("models/silero_vad.onnx"))); }),
      HasSubstr("should be feats[any,any,80]"));

  Model longer = ModelAt(Exported("campplus.onnx"));
  longer.set_dimensions(256);
  EXPECT_THAT(ErrorFrom([&] { const VoiceEmbedder embedder(longer); }), HasSubstr("embs[any,256]"));
}

TEST_F(SpeechModelsTest, BothBuildsOfWhisperRefuseBadFiles) {
  const ScratchFolder folder;
  const auto size = std::filesystem::file_size(Exported("ggml-base.bin"));
  std::string whole(size, 0);
  std::ifstream(Exported("ggml-base.bin"), std::ios::binary).read(whole.data(), std::ssize(whole));

  for (const auto build : {Transcriber::Build::kFastest, Transcriber::Build::kPlain}) {
    const auto refusal = [&](const std::filesystem::path& path) {
      return ErrorFrom([&] { const Transcriber transcriber(ModelAt(path), build); });
    };
    EXPECT_THAT(refusal(folder.path() / "absent.bin"), HasSubstr("cannot be opened"));
    EXPECT_THAT(refusal(Exported("campplus.onnx")), HasSubstr("no model for whisper.cpp"));
    // Within the vocabulary, and within the last tensor.
    for (const size_t length : {size_t{100'000}, size - 100}) {
      EXPECT_THAT(refusal(folder.Write("short.bin", std::string_view(whole).substr(0, length))),
                  HasSubstr("cut short"));
    }
  }
}

TEST_F(SpeechModelsTest, WhisperIsVectorisedWhereTheProcessorAllows) {
  if (secure_getenv("CI") == nullptr && !WhyWhisperIsSlow().empty())
    GTEST_SKIP() << WhyWhisperIsSlow();
  EXPECT_THAT(WhyWhisperIsSlow(), testing::AnyOf("", HasSubstr("processor")));
}

}  // namespace
}  // namespace cineloom
