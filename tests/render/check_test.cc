#include "render/check.h"

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>

#include "base/files.h"
#include "media/audio_reader.h"
#include "media/mp4_writer.h"
#include "media/painting.h"
#include "render/grey_picture.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Optional;

constexpr Rational kRate{25, 1};
constexpr int kSide = 64;
constexpr int kFrameSamples = kSampleRate / 25;

// How a test video differs from a sound one of two seconds.
struct Flaws {
  int frames = 50;
  int sound_frames = 50;
  int black_frame = -1;
  bool falls_silent = false;
  int sound_delay_samples = 0;
  Rational rate = kRate;
};

VideoTrace WriteVideo(const fs::path& path, const Flaws& flaws) {
  Mp4Writer writer(path, path, {kSide, kSide, flaws.rate, 18, true});
  VideoTrace trace;
  for (int frame = 0; frame < flaws.frames; ++frame) {
    const FramePtr picture = GreyPicture(kSide, frame == flaws.black_frame ? kBlackLuma : 120);
    trace.AddPicture(*picture);
    writer.AddPicture(*picture, /*key=*/false);
  }
  std::vector<float> sound;
  for (int i = 0; i < flaws.sound_frames * kFrameSamples; ++i) {
    const double t = 1.0 * (i - flaws.sound_delay_samples) / kSampleRate;
    const bool silent = flaws.falls_silent && t > 1 && t < 1.3;
    const double swell = 0.2 + 0.15 * std::sin(9 * t * t);
    sound.insert(sound.end(), kChannels,
                 silent ? 0 : static_cast<float>(swell * std::sin(4000 * t)));
  }
  trace.AddSound(sound);
  writer.AddSound(sound);
  writer.Finish();
  return trace;
}

class CheckTest : public testing::Test {
 protected:
  std::optional<std::string> FaultWith(const Flaws& flaws) {
    WriteVideo(path, flaws);
    return FaultIn(Decoded(), meant, kRate);
  }
  DecodedVideo Decoded() { return DecodeVideo(path, kRate, go_on); }

  const Checkpoint go_on = [](double) {};
  ScratchFolder folder;
  fs::path path = folder.path() / "video.mp4";
  VideoTrace meant = WriteVideo(path, {});
};

TEST_F(CheckTest, EachFaultIsFound) {
  EXPECT_EQ(FaultWith({}), std::nullopt);
  EXPECT_THAT(FaultWith({.frames = 49}), Optional(HasSubstr("49 frames, not 50")));
  EXPECT_THAT(FaultWith({.frames = 0}), Optional(HasSubstr("no picture")));
  EXPECT_THAT(FaultWith({.sound_frames = 0}), Optional(HasSubstr("no sound")));
  EXPECT_THAT(FaultWith({.sound_frames = 48}), Optional(HasSubstr("its sound lasts 1.9")));
  EXPECT_THAT(FaultWith({.black_frame = 30}), Optional(HasSubstr("black at 0:01.200")));
  EXPECT_THAT(FaultWith({.falls_silent = true}), Optional(HasSubstr("silent at 0:01.")));
  EXPECT_THAT(FaultWith({.sound_delay_samples = 2400}), Optional(HasSubstr("50 ms late")));
  EXPECT_THAT(FaultWith({.rate = {24, 1}}), Optional(HasSubstr("off time")));
  meant.width *= 2;
  EXPECT_THAT(FaultWith({}), Optional(HasSubstr("64x64, not 128x64")));
}

TEST_F(CheckTest, DamagedBytesAreFound) {
  std::string bytes = ReadFile(path);
  bytes.replace(bytes.size() / 2, 3000, 3000, '\xff');
  PublishFile(path, bytes);
  EXPECT_THAT(FaultIn(Decoded(), meant, kRate), Optional(HasSubstr("damaged")));
}

TEST_F(CheckTest, BlackAndSilenceThatAreMeantPass) {
  meant = WriteVideo(path, {.black_frame = 30, .falls_silent = true});
  EXPECT_EQ(FaultIn(Decoded(), meant, kRate), std::nullopt);
}

TEST_F(CheckTest, AFailedRenderIsTriedOnceMore) {
  fs::remove(path);
  int tries = 0;
  const auto write = [&](const fs::path& pending) {
    EXPECT_FALSE(FileExists(path));
    WriteVideo(pending, {.frames = ++tries == 1 ? 20 : 50});
    return meant;
  };
  EXPECT_THAT(PublishChecked(path, kRate, write, go_on), Optional(HasSubstr("20 frames")));
  EXPECT_EQ(FaultIn(Decoded(), meant, kRate), std::nullopt);
}

TEST_F(CheckTest, ABrokenFileNeverTakesTheName) {
  const std::string before = ReadFile(path);
  int tries = 0;
  const auto write = [&](const fs::path& pending) {
    ++tries;
    std::ofstream(pending) << "not a video";
    return meant;
  };
  EXPECT_THAT(ErrorFrom([&] { PublishChecked(path, kRate, write, go_on); }),
              HasSubstr("failed its check twice"));
  EXPECT_EQ(tries, 2);
  EXPECT_EQ(ReadFile(path), before);
  EXPECT_THAT(ListFolder(folder.path()), testing::ElementsAre(path));
}

}  // namespace
}  // namespace cineloom
