#include "../compute/random_data.h"
#include "../compute/test_picture.h"
#include "../support/thread_team.h"
#include "checks.h"
#include "compute/arithmetic/warp_pixel.h"
#include "compute/gpu_module.h"

extern "C" const cineloom::GpuModule* CineloomGpuModule1();

namespace cineloom::gpu {
namespace {

constexpr int kDimensions = 24;

void CheckWarpThroughModule(GpuStream& stream, Tally& tally) {
  const TestPicture picture(320, 180, true, 256, 1);
  const std::shared_ptr<void> pixels = stream.Allocate(picture.bytes.size());
  stream.Copy(pixels.get(), picture.bytes.data(), picture.bytes.size());
  const TensorLayout layout{64, 48};
  const Affine map{2, 0.5F, 3, -0.5F, 2, 40};
  std::vector<float> expected(size_t{3} * layout.width * layout.height);
  PlainWarpToTensor({picture.View(), map}, layout, expected.data());

  std::vector<float> found(expected.size());
  const std::shared_ptr<void> tensor = stream.Allocate(found.size() * sizeof(float));
  stream.WarpToTensor(picture.In(static_cast<uint8_t*>(pixels.get())), map, layout,
                      {static_cast<float*>(tensor.get()), found.size()});
  stream.Copy(found.data(), tensor.get(), found.size() * sizeof(float));
  tally.ExpectSameBits(found, expected, "a warp");
}

}  // namespace

void CheckModule(Stream /*stream*/, Tally& tally) {
  const GpuModule& module = *CineloomGpuModule1();
  const int ranks = module.CountDevices();
  const std::unique_ptr<GpuStream> stream = module.OpenStream(0);
  bool full = false;
  try {
    stream->Allocate(size_t{1} << 50);
  } catch (const GpuFull&) {
    full = true;
  }
  tally.Expect(full, "a petabyte did not fill the GPU");
  CheckWarpThroughModule(*stream, tally);

  constexpr size_t kEach = 500;
  const std::vector<float> points = RandomFloats(ranks * kEach * kDimensions, 1);
  const std::vector<float> weights(ranks * kEach, 1);
  const std::vector<float> start = RandomFloats(size_t{30} * kDimensions, 2);
  tally.ExpectSameBits(stream->Nearest(points, start, kDimensions, 1),
                       cineloom::Nearest(points, start, kDimensions, 1), "the nearest centres");
  // As ranks do it: each joins NCCL by itself, with an id that the team passes round.
  std::vector<std::vector<float>> centres(ranks);
  RunAsTeam(ranks, [&](const Team& team) {
    const auto own =
        std::span(points).subspan(team.rank * kEach * kDimensions, kEach * kDimensions);
    centres[team.rank] =
        module.OpenStream(team.rank)
            ->KMeans(own, std::span(weights).first(kEach), start, kDimensions, team, 4)
            .centres;
  });
  const Clusters expected = cineloom::KMeans(points, weights, start, kDimensions, Team(), 4);
  for (const std::vector<float>& found : centres)
    tally.ExpectSameBits(found, expected.centres, "a team's centres");
}

}  // namespace cineloom::gpu
