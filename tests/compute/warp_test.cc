#include "compute/warp.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "compute/arithmetic/warp_pixel.h"
#include "every_target.h"
#include "test_picture.h"
#include "warp_cases.h"

namespace cineloom {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Pointwise;
using Floats = std::vector<float>;

void ExpectPlainBits(const YuvPlanes& planes, const Affine& map, const TensorLayout& layout) {
  const WarpPlan plan({planes}, map);
  Floats plain_grey(static_cast<size_t>(layout.width) * layout.height);
  Floats plain_tensor(3 * plain_grey.size());
  PlainWarpToGrey(plan, layout.width, layout.height, -7, plain_grey.data());
  PlainWarpToTensor(plan, layout, plain_tensor.data());
  OnEveryTarget([&] {
    Floats grey(plain_grey.size(), NAN);
    Floats tensor(plain_tensor.size(), NAN);
    WarpToGrey(planes, map, layout.width, -7, grey);
    WarpToTensor(planes, map, layout, tensor);
    EXPECT_EQ(grey, plain_grey);
    EXPECT_EQ(tensor, plain_tensor);
  });
}

TEST(WarpTest, EveryInstructionSetGivesThePlainBits) {
  unsigned number = 0;
  for (const auto& [width, height] : {std::pair{1, 1}, {5, 3}, {8, 2}, {67, 35}, {320, 133}}) {
    TestPicture picture(width, height, false, width == 67 ? 32 : 1, width);
    for (const Affine& map : AwkwardMaps()) {
      SCOPED_TRACE(++number);
      picture.full_range = number % 2 == 0;
      picture.bt709 = number % 3 == 0;
      for (const int columns : {1, 16, 71})
        ExpectPlainBits(picture.View().planes, map, UnevenLayout(columns, 37, number % 5 == 0));
    }
  }
}

TEST(WarpTest, TakesWhiteUpsideDownAndFullSizeColour) {
  TestPicture picture(90, 50, false, 1, 1);
  std::fill_n(picture.bytes.begin(), 90 * 25, 255);
  const Plane upwards{picture.View().planes.luma.Row(49), -90, 90, 50};
  for (const Affine& map : AwkwardMaps())
    ExpectPlainBits({upwards, upwards, upwards}, map, UnevenLayout(20, 20, false));
}

TEST(WarpTest, GivesTheColoursOfTheStandards) {
  struct Case {
    std::array<uint8_t, 3> yuv;
    bool full_range;
    bool bt709;
    Floats rgb;
  };
  for (const auto& [yuv, full_range, bt709, rgb] :
       {Case{{81, 90, 240}, false, false, {255, 0, 0}},
        Case{{173, 42, 26}, false, true, {0, 255, 0}},
        Case{{32, 240, 118}, false, true, {0, 0, 255}},
        Case{{124, 86, 182}, true, false, {200, 100, 50}}}) {
    const YuvPlanes planes{
        {yuv.data(), 1, 1, 1}, {&yuv[1], 1, 1, 1}, {&yuv[2], 1, 1, 1}, full_range, bt709};
    Floats tensor(3);
    WarpToTensor(planes, {}, {1, 1}, tensor);
    EXPECT_THAT(tensor, Pointwise(FloatNear(1.5F), rgb));
    WarpToTensor(planes, {}, {1, 1, true, {10, 20, 30}, {2, 4, 5}}, tensor);
    EXPECT_THAT(tensor, Pointwise(FloatNear(0.75F),
                                  Floats{(rgb[2] - 10) / 2, (rgb[1] - 20) / 4, (rgb[0] - 30) / 5}));
  }
}

TEST(WarpTest, ReadsARampWhereTheMapPoints) {
  constexpr int kSide = 80;
  std::vector<uint8_t> ramp(size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) ramp[i] = static_cast<uint8_t>(i % kSide * 2 + i / kSide);
  const Plane plane{ramp.data(), kSide, kSide, kSide};
  for (const float scale : {0.3F, 1.0F, 3.0F, 5.0F, 7.0F}) {
    for (const float angle : {0.0F, 0.5F}) {
      const Affine map = TurnedMap(angle, scale, 30.3F, 10.8F);
      Floats grey(25);
      WarpToGrey({plane, plane, plane, true}, map, 5, 0, grey);
      for (size_t i = 0; i < grey.size(); ++i) {
        const size_t row = i / 5;
        const double u = static_cast<double>(i % 5) + 0.5;
        const double v = static_cast<double>(row) + 0.5;
        const double x = map.xx * u + map.xy * v + map.dx - 0.5;
        const double y = map.yx * u + map.yy * v + map.dy - 0.5;
        EXPECT_NEAR(grey[i], 2 * x + y, 0.03) << scale << " " << angle;
      }
    }
  }
}

TEST(WarpTest, AveragesWhatOneSampleWouldMiss) {
  std::vector<uint8_t> stripes(size_t{32} * 32);
  for (size_t i = 0; i < stripes.size(); i += 8) stripes[i] = 240;
  const Plane plane{stripes.data(), 32, 32, 32};
  Floats grey(16);
  WarpToGrey({plane, plane, plane, true}, {8, 0, 0, 0, 8, 0}, 4, 0, grey);
  EXPECT_THAT(grey, Each(30));
}

TEST(WarpTest, FillsWhatLiesOutside) {
  const std::array<uint8_t, 2> pixels{16, 235};
  const Plane plane{pixels.data(), 2, 2, 1};
  Floats grey(8);
  WarpToGrey({plane, plane, plane}, {1, 0, -1, 0, 1, 0}, 4, 9, grey);
  EXPECT_THAT(grey, Pointwise(FloatNear(1e-4F), Floats{9, 0, 255, 9, 9, 9, 9, 9}));
  WarpToGrey({}, {}, 4, 9, grey);
  EXPECT_THAT(grey, Each(9));
}

TEST(WarpTest, ReadsNv12AsItReadsPlanes) {
  const TestPicture planar(67, 35, false, 1, 1);
  const YuvPlanes planes = planar.View().planes;
  TestPicture nv12(67, 35, true, 16, 2);
  for (int y = 0; y < 35; ++y) std::copy_n(planes.luma.Row(y), 67, &nv12.bytes[y * nv12.stride]);
  for (int y = 0; y < planes.blue.height; ++y) {
    for (int x = 0; x < planes.blue.width; ++x) {
      nv12.bytes[(35 + y) * nv12.stride + 2 * x] = planes.blue.Row(y)[x];
      nv12.bytes[(35 + y) * nv12.stride + 2 * x + 1] = planes.red.Row(y)[x];
    }
  }
  Floats expected(size_t{3} * 70 * 40);
  Floats tensor(expected.size());
  WarpToTensor(planes, {}, {70, 40}, expected);
  PlainWarpToTensor({nv12.View(), {}}, {70, 40}, tensor.data());
  EXPECT_EQ(tensor, expected);
}

}  // namespace
}  // namespace cineloom
