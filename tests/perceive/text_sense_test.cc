#include "perceive/text_sense.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "media/probe.h"
#include "networks/text_detector.h"
#include "networks/text_recognizer.h"
#include "perceive/lettering.h"
#include "schema/toolkit.pb.h"
#include "support/test_files.h"
#include "watch_with.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class TextSenseTest : public ExportedModelsTest {
 protected:
  void SetUp() override {
    ExportedModelsTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    probed_ = ProbeFilm(Shared("footage/tears-of-steel/tears-of-steel.mp4"), [](double) {});
    *toolkit_.mutable_text_detection() = ModelOf(
        "PP-OCRv6_det_small.onnx", {123.675F, 116.28F, 103.53F}, {58.395F, 57.12F, 57.375F});
    *toolkit_.mutable_text_recognition() =
        ModelOf("PP-OCRv6_rec_small.onnx", {127.5F, 127.5F, 127.5F}, {127.5F, 127.5F, 127.5F});
  }

  static Model ModelOf(const std::string& file, std::array<float, 3> mean,
                       std::array<float, 3> deviation) {
    Model model;
    model.set_name(file);
    model.set_path(Exported(file));
    model.set_bgr(true);
    model.mutable_mean()->Add(mean.begin(), mean.end());
    model.mutable_deviation()->Add(deviation.begin(), deviation.end());
    model.set_threshold(0.5F);
    return model;
  }

  // The picture with "This film is supported by" and "the Netherlands Film Fund".
  View Credit() const {
    VideoReader reader(probed_.film(), probed_.media());
    reader.Seek(TicksOfFrame(probed_, 490), TicksOfFrame(probed_, 491));
    const std::optional<Picture> picture = reader.Next();
    if (!picture) throw std::runtime_error("the film lacks frame 490");
    return Viewer(probed_.film(), probed_.media()).Look(*picture);
  }

  std::vector<Box> RowsOf(const View& view) const {
    return TextDetector(toolkit_.text_detection()).Find(view.planes, {0, 360, 800, 140});
  }

  Memory probed_;
  Toolkit toolkit_;
};

TEST_F(TextSenseTest, TheNetworksFindAndReadRowsInPartOfAPicture) {
  const View view = Credit();
  const TextRecognizer recognizer(toolkit_.text_recognition());
  const std::vector<Reading> readings = ReadLettering(recognizer, view.planes, RowsOf(view));
  ASSERT_THAT(readings, ElementsAre(Field(&Reading::text, "This film is supported by"),
                                    Field(&Reading::text, "the Netherlands Film Fund")));
  EXPECT_NEAR(readings[1].box.x, 95, 15);
  EXPECT_NEAR(readings[1].box.width, 510, 30);
  EXPECT_NEAR(readings[1].box.y, 424, 8);
}

TEST_F(TextSenseTest, ACompanionsDictionaryComesFirstAndMustFit) {
  Model model = toolkit_.text_recognition();
  std::istringstream characters(Session(model, {}, {}).Metadata("character"));
  std::string yaml = "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n";
  for (std::string line; std::getline(characters, line);) {
    if (line == "F") line = "Ph";
    yaml += "  - '" + (line == "'" ? "''" : line) + "'\n";
  }

  const ScratchFolder folder;
  model.set_companion_path(folder.Write("whole.yml", yaml));
  const View view = Credit();
  EXPECT_EQ(TextRecognizer(model).Read(view.planes, RowsOf(view)).at(1).text,
            "the Netherlands Philm Phund");

  const auto load = [&] { const TextRecognizer recognizer(model); };
  model.set_companion_path(folder.Write("short.yml", "PostProcess: {character_dict: [a, b]}"));
  EXPECT_THAT(ErrorFrom(load), HasSubstr("reads 18708 characters, but its dictionary has 2"));
  model.set_companion_path(folder.Write("other.yml", "Global: {}"));
  EXPECT_THAT(ErrorFrom(load), HasSubstr("cannot read PostProcess.character_dict"));
}

TEST_F(TextSenseTest, RefusesTheOtherNetworksFile) {
  EXPECT_THAT(ErrorFrom([&] { const TextDetector detector(toolkit_.text_recognition()); }),
              HasSubstr("outputs should be"));
}

TEST_F(TextSenseTest, TimesACaptionToTheFrameThoughItStartsJustBeforeASeam) {
  // The caption is there for one shot: frames 1010 to 1094.
  Observed observed;
  for (const auto& [begin, end] : {std::pair(1000, 1012), std::pair(1012, 1110)}) {
    const Range range = RangeOfFrames(probed_, begin, end);
    WatchWith(*MakeTextSense(probed_.film(), range, toolkit_), probed_, range, observed);
  }
  ASSERT_GE(observed.text_size(), 2);
  int64_t reached_ticks = TicksOfFrame(probed_, 1010);
  EXPECT_EQ(observed.text(0).start_ticks(), reached_ticks);
  for (const TextSighting& sighting : observed.text()) {
    EXPECT_THAT(sighting.text(), testing::EndsWith(" YEARS LATER"));
    EXPECT_NEAR(sighting.x() + sighting.width() / 2, 0.5, 0.02);
    EXPECT_LE(sighting.start_ticks(), reached_ticks);
    reached_ticks = sighting.end_ticks();
  }
  EXPECT_EQ(reached_ticks, TicksOfFrame(probed_, 1095));
}

}  // namespace
}  // namespace cineloom
