#include <gmock/gmock.h>

#include <numeric>

#include "../compute/test_picture.h"
#include "compute/gpu.h"
#include "compute/team_kmeans.h"
#include "networks/batch_parts.h"
#include "networks/picture_batch.h"
#include "support/mock_gpu.h"
#include "support/thread_team.h"

namespace cineloom {
namespace {

constexpr Affine kTurned{0.9F, 0.3F, 2, -0.3F, 0.9F, 9};
constexpr TensorLayout kSmallInput{.width = 20, .height = 12, .bgr = true};
constexpr size_t kSmallInputSize = size_t{3} * 20 * 12;

class GpuPathTest : public testing::Test {
 protected:
  void SetUp() override { UseGpu(gpus_, 0); }
  void TearDown() override { UseNoGpu(); }

  YuvPlanes OnGpu() const {
    YuvPlanes planes = nv12_.In(ToMockGpu(nv12_.bytes.data())).planes;
    planes.on_gpu = true;
    return planes;
  }

  static std::vector<float> Warped(const TestPicture& picture) {
    std::vector<float> values(kSmallInputSize);
    PlainWarpToTensor({picture.View(), kTurned}, kSmallInput, values.data());
    return values;
  }

  MockGpus gpus_;
  TestPicture nv12_{37, 21, true, 16, 1};
  TestPicture planar_{37, 21, false, 16, 2};
};

TEST_F(GpuPathTest, WarpsAFrameOnTheGpuIntoTheHostsMemory) {
  std::vector<float> tensor(kSmallInputSize);
  WarpToTensor(OnGpu(), kTurned, kSmallInput, tensor);
  EXPECT_EQ(tensor, Warped(nv12_));

  std::vector<float> grey(60);
  std::vector<float> expected(60);
  WarpToGrey(OnGpu(), kTurned, 10, 7, grey);
  PlainWarpToGrey({nv12_.View(), kTurned}, 10, 6, 7, expected.data());
  EXPECT_EQ(grey, expected);
}

TEST_F(GpuPathTest, ABatchLiesOnTheGpuWhereverItsPicturesAre) {
  PictureBatch batch(kSmallInput, 3);
  batch.Add(OnGpu(), kTurned);
  batch.Add(planar_.View().planes, kTurned);
  EXPECT_FALSE(batch.IsFull());
  const TensorView view = batch.View();
  ASSERT_TRUE(view.on_gpu);
  EXPECT_EQ(view.shape, (Shape{2, 3, 12, 20}));
  const std::span values(FromMockGpu(view.values.data()), view.values.size());
  EXPECT_THAT(values.first(kSmallInputSize), testing::ElementsAreArray(Warped(nv12_)));
  EXPECT_THAT(values.subspan(kSmallInputSize), testing::ElementsAreArray(Warped(planar_)));
}

TEST_F(GpuPathTest, ABatchShrinksToTheMemoryThatThereIs) {
  gpus_.largest_allocation = 3 * kSmallInputSize * sizeof(float);
  PictureBatch batch(kSmallInput, 32);
  int added = 0;
  for (; !batch.IsFull(); ++added) batch.Add(OnGpu(), kTurned);
  EXPECT_EQ(added, 2);

  gpus_.largest_allocation = 0;
  batch.Clear();
  EXPECT_THROW(batch.Add(OnGpu(), kTurned), GpuFull);
}

TEST_F(GpuPathTest, KMeansRunsOnAGpuOfItsOwnAndOnlySearchesOnASharedOne) {
  const std::vector<float> points = RandomFloats(400, 1);
  const std::vector<float> weights(100, 1);
  const std::vector<float> start(points.begin(), points.begin() + 20);
  const std::vector<float> expected = KMeans(points, weights, start, 4, Team(), 5).centres;
  EXPECT_EQ(KMeansOnAnyDevice(points, weights, start, 4, Team(), 5).centres, expected);
  EXPECT_EQ(gpus_.kmeans_calls, 1);
  EXPECT_EQ(gpus_.nearest_calls, 0);

  RunAsTeam(2, [&](const Team& team) {
    EXPECT_EQ(KMeansOnAnyDevice(std::span(points).subspan(team.rank * 200, 200),
                                std::span(weights).first(50), start, 4, team, 5)
                  .centres,
              expected);
  });
  EXPECT_EQ(gpus_.kmeans_calls, 1);
  EXPECT_GT(gpus_.nearest_calls, 0);
}

TEST(RunInPartsTest, HalvesABatchUntilItFitsAndRemembersThat) {
  Tensor batch({11, 2});
  std::iota(batch.values.begin(), batch.values.end(), 0.0F);
  int64_t room = 3;
  int refusals = 0;
  const auto echo = [&](const TensorView& part) {
    if (part.shape[0] > room) {
      ++refusals;
      throw GpuFull("full");
    }
    Tensor output(part.shape);
    std::ranges::copy(part.values, output.values.begin());
    return std::vector{output};
  };
  std::atomic<int64_t> most = INT64_MAX;
  for (int run = 0; run < 2; ++run) {
    const Tensor output = RunInParts(ViewOf(batch), most, echo).at(0);
    EXPECT_EQ(output.shape, batch.shape);
    EXPECT_EQ(output.values, batch.values);
    EXPECT_EQ(refusals, 2);
  }
  room = 0;
  EXPECT_THROW(RunInParts(ViewOf(batch), most, echo), GpuFull);
}

}  // namespace
}  // namespace cineloom
