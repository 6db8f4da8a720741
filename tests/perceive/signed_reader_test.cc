#include "perceive/signed_reader.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

#include "compute/cell_kernels.h"
#include "media/disposable.h"
#include "media/libav.h"
#include "media/nvdec.h"
#include "media/probe.h"
#include "schema/memory.pb.h"
#include "support/test_files.h"

namespace cineloom {
namespace {

struct Coding {
  std::string file;
  std::string options;
  bool skims = true;
};

// Two moving shots, which meet at the frame `kCutFrame`.
class SignedReaderTest : public testing::TestWithParam<Coding> {
 protected:
  static constexpr int kCutFrame = 41;

  void SetUp() override {
    const std::filesystem::path path = scratch_.path() / GetParam().file;
    const std::string command = fmt::format(
        "ffmpeg -nostdin -v error -filter_complex 'testsrc2=s=320x184:r=25,trim=end_frame={}[a];"
        "mandelbrot=s=320x184:r=25,trim=end_frame=50[b];[a][b]concat,format=yuv420p' -g 30 {} '{}'",
        kCutFrame, GetParam().options, path.native());
    // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): our own command.
    ASSERT_EQ(std::system(command.c_str()), 0);
    probed_ = ProbeFilm(path, {}, [](double) {});
  }

  std::vector<SignedPicture> Read(int64_t start, int64_t end, bool wants_all) const {
    SignedReader reader(probed_.film(), probed_.media(), [=](int64_t) { return wants_all; });
    reader.Seek(start, end);
    std::vector<SignedPicture> seen;
    while (std::optional<SignedPicture> next = reader.Next()) seen.push_back(*std::move(next));
    EXPECT_EQ(reader.damaged(), 0);
    return seen;
  }

  static bool AreSame(const Signature& a, const Signature& b) {
    return a.luma == b.luma && a.blue == b.blue && a.red == b.red;
  }

  ScratchFolder scratch_;
  Memory probed_;
};

TEST_P(SignedReaderTest, GivesEveryPictureAndDecodesBothSidesOfACut) {
  const int64_t end = probed_.film().duration_ticks();
  const std::vector<SignedPicture> seen = Read(0, end, false);
  VideoReader plain(probed_.film(), probed_.media());
  plain.Seek(0, end);
  PlaneReader planes(kSampledSide);
  ASSERT_EQ(seen.size(), kCutFrame + 50);
  for (const SignedPicture& one : seen) {
    const Picture picture = plain.Next().value_or(Picture());
    ASSERT_EQ(one.picture.ticks, picture.ticks);
    EXPECT_EQ(one.skimmed, one.picture.frame == nullptr);
    const Signature truth = Sign(planes.Read(picture));
    EXPECT_TRUE(one.skimmed || AreSame(one.signature, truth));
    EXPECT_LT(SumOfDifferences(one.signature.luma, truth.luma), 3 * std::ssize(truth.luma));
  }
  EXPECT_FALSE(seen[kCutFrame - 1].skimmed || seen[kCutFrame].skimmed);
  const auto skimmed = std::ranges::count(seen, true, &SignedPicture::skimmed);
  EXPECT_TRUE(GetParam().skims ? skimmed > 20 : skimmed == 0) << skimmed;
}

TEST_P(SignedReaderTest, WhatASenseWantsChangesNoSignatureOfARange) {
  const int64_t start = probed_.media().seek_points(1).ticks();
  const int64_t end = probed_.media().seek_points(2).ticks();
  const std::vector<SignedPicture> few = Read(start, end, false);
  const std::vector<SignedPicture> all = Read(start, end, true);
  ASSERT_EQ(std::ssize(few), (end - start) * 25 / probed_.film().ticks_per_second());
  ASSERT_EQ(all.size(), few.size());
  for (size_t i = 0; i < all.size(); ++i) {
    EXPECT_NE(all[i].picture.frame, nullptr);
    EXPECT_EQ(all[i].skimmed, few[i].skimmed);
    EXPECT_TRUE(AreSame(all[i].signature, few[i].signature));
  }
}

constexpr std::string_view kX264 = "-c:v libx264 -x264-params scenecut=0:b-adapt=0:bframes=3";
constexpr std::string_view kX265 =
    "-c:v libx265 -x265-params log-level=0:scenecut=0:b-adapt=0:bframes=3";

INSTANTIATE_TEST_SUITE_P(
    Codings, SignedReaderTest,
    testing::Values(Coding{"h264.mp4", std::string(kX264)},
                    Coding{"open.ts", fmt::format("{}:open-gop=1:slices=2", kX264)},
                    Coding{"deep.mkv", fmt::format("{} -pix_fmt yuv420p10le", kX264)},
                    Coding{"hevc.mkv", std::string(kX265)}, Coding{"hevc.ts", std::string(kX265)},
                    Coding{"fields.ts", fmt::format("{} -flags +ildct", kX264), false},
                    Coding{"untimed.avi", std::string(kX264), false}),
    [](const auto& test) {
      std::string name = test.param.file;
      std::ranges::replace(name, '.', '_');
      return name;
    });

TEST(DisposableTestTest, TrustsOnlyWholePacketsOfStreamsWithOneLayer) {
  std::array<uint8_t, 23> record{1};
  AVCodecParameters stream{};
  stream.codec_id = AV_CODEC_ID_HEVC;
  stream.extradata = record.data();
  stream.extradata_size = record.size();
  record[21] = 2 << 3 | 1;  // Two layers, and lengths of two bytes.
  EXPECT_FALSE(DisposableTest::For(stream));
  record[21] = 1 << 3 | 1;
  const auto is_disposable = [test = DisposableTest::For(stream)](std::vector<uint8_t> packet) {
    return test && (*test)(packet);
  };
  constexpr uint8_t kSei = 39 << 1;
  constexpr uint8_t kParameters = 34 << 1;
  EXPECT_TRUE(is_disposable({0, 1, kSei, 0, 2, 0, 1}));
  EXPECT_FALSE(is_disposable({0, 1, kParameters, 0, 2, 0, 1}));
  EXPECT_FALSE(is_disposable({0, 1, kSei}));
  EXPECT_FALSE(is_disposable({0, 9, 0, 1}));
  EXPECT_FALSE(is_disposable({0, 0, 0, 0}));
}

TEST(DeinterleaveTest, PartsTheColoursOfAnOddSizedPicture) {
  const FramePtr nv12 = NewFrame();
  nv12->format = AV_PIX_FMT_NV12;
  nv12->width = nv12->height = 3;
  nv12->color_range = AVCOL_RANGE_JPEG;
  ASSERT_EQ(av_frame_get_buffer(nv12.get(), 0), 0);
  std::memcpy(nv12->data[0] + 2 * nv12->linesize[0], "xyz", 4);
  std::memcpy(nv12->data[1] + nv12->linesize[1], "brBR", 5);
  const FramePtr planar = Deinterleave(*nv12);
  const YuvPlanes planes = ViewInPlace(*planar);
  EXPECT_THAT(std::span(planes.luma.Row(2), 3), testing::ElementsAre('x', 'y', 'z'));
  EXPECT_THAT(std::span(planes.blue.Row(1), 2), testing::ElementsAre('b', 'B'));
  EXPECT_THAT(std::span(planes.red.Row(1), 2), testing::ElementsAre('r', 'R'));
  EXPECT_TRUE(planes.full_range);
}

}  // namespace
}  // namespace cineloom
