#include <deque>

#include "../compute/plain_shrink.h"
#include "../compute/test_picture.h"
#include "../compute/warp_cases.h"
#include "checks.h"
#include "compute/arithmetic/warp_pixel.h"
#include "compute/cuda/sign.h"
#include "compute/cuda/warp.h"
#include "perceive/signature.h"

namespace cineloom::gpu {
namespace {

constexpr CellGrid kLumaGrid{Signature::kWidth, Signature::kHeight};
constexpr CellGrid kChromaGrid{Signature::kChromaWidth, Signature::kChromaHeight};
constexpr int kDecoderAlignment = 256;

// Moves the picture's left edge in by `pixels`, an even number, as removing black bars does.
Frame Inset(Frame frame, int pixels) {
  frame.planes.luma.pixels += pixels;
  frame.planes.luma.width -= pixels;
  for (Plane* plane : {&frame.planes.blue, &frame.planes.red}) {
    plane->pixels += pixels / 2 * frame.chroma_step;
    plane->width -= pixels / 2;
  }
  return frame;
}

// The same frames on both sides, in every layout, range and matrix.
class AwkwardFrames {
 public:
  explicit AwkwardFrames(Stream stream) {
    for (const auto& [width, height] : {std::pair{1, 1},
                                        {5, 3},
                                        {47, 29},
                                        {333, 1001},
                                        {1280, 534},
                                        {1919, 1079},
                                        {4096, 2160},
                                        {kWidestSigned, 30}}) {
      for (const int alignment : {1, 4, kDecoderAlignment}) {
        Add(TestPicture(width, height, false, alignment, width + alignment), stream);
        Add(TestPicture(width, height, true, alignment, width - alignment), stream);
      }
    }
    TestPicture white(640, 336, true, kDecoderAlignment, 0);
    std::ranges::fill(white.bytes, 255);
    Add(std::move(white), stream);
  }

  std::vector<Frame> on_cpu;
  std::vector<Frame> on_gpu;

 private:
  void Add(TestPicture added, Stream stream) {
    TestPicture& picture = pictures_.emplace_back(std::move(added));
    const Array<uint8_t>& copy = copies_.emplace_back(picture.bytes, stream);
    for (const int inset : {0, 2, 6, 14, 16}) {
      if (inset >= picture.width) break;
      picture.full_range = on_cpu.size() % 2 == 0;
      picture.bt709 = on_cpu.size() % 3 == 0;
      on_cpu.push_back(Inset(picture.View(), inset));
      on_gpu.push_back(Inset(picture.In(copy.data()), inset));
    }
  }

  std::deque<TestPicture> pictures_;
  std::deque<Array<uint8_t>> copies_;
};

void CompareWarps(const AwkwardFrames& frames, const Affine& map, const TensorLayout& layout,
                  size_t every, const std::string& name, Stream stream, Tally& tally) {
  const size_t area = static_cast<size_t>(layout.width) * layout.height;
  const size_t count = (frames.on_cpu.size() + every - 1) / every;
  std::vector<Crop> crops;
  std::vector<float> tensors(count * 3 * area);
  std::vector<float> greys(count * area);
  for (size_t i = 0; i < count; ++i) {
    Affine moved = map;
    moved.dx += static_cast<float>(i % 7) * 0.37F;
    crops.push_back({frames.on_gpu[i * every], moved});
    const WarpPlan plan(frames.on_cpu[i * every], moved);
    PlainWarpToTensor(plan, layout, &tensors[i * 3 * area]);
    PlainWarpToGrey(plan, layout.width, layout.height, -7, &greys[i * area]);
  }
  Array<float> gpu_tensors(tensors.size(), stream);
  Array<float> gpu_greys(greys.size(), stream);
  gpu_tensors.Fill(kPoison);
  gpu_greys.Fill(kPoison);
  WarpToTensors(crops, layout, gpu_tensors.span(), stream);
  WarpToGreys(crops, layout.width, layout.height, -7, gpu_greys.span(), stream);
  const std::string size = std::to_string(layout.width) + "x" + std::to_string(layout.height);
  tally.ExpectSameBits(gpu_tensors.Read(), tensors, "a " + size + " tensor by " + name);
  tally.ExpectSameBits(gpu_greys.Read(), greys, "a " + size + " grey crop by " + name);
}

std::vector<uint8_t> PlainSignatures(const std::vector<Frame>& frames, CellGrid luma,
                                     CellGrid chroma) {
  std::vector<uint8_t> signatures;
  for (const Frame& frame : frames) {
    const auto add = [&](const Plane& plane, int step, CellGrid grid, int steps) {
      std::vector<uint8_t> cells(static_cast<size_t>(grid.columns) * grid.rows);
      PlainShrink(plane, step, grid.columns, cells);
      if (frame.planes.full_range) LimitRange(cells, steps);
      signatures.insert(signatures.end(), cells.begin(), cells.end());
    };
    add(frame.planes.luma, 1, luma, kLumaSteps);
    add(frame.planes.blue, frame.chroma_step, chroma, kChromaSteps);
    add(frame.planes.red, frame.chroma_step, chroma, kChromaSteps);
  }
  return signatures;
}

// Copies of one NV12 frame of noise: together, far more than the GPU's cache holds.
class FrameBatch {
 public:
  static constexpr size_t kSize = 256;

  FrameBatch(int width, int height, Stream stream)
      : name_(std::to_string(kSize) + " of " + std::to_string(width) + "x" +
              std::to_string(height)),
        stream_(stream) {
    const TestPicture picture(width, height, true, kDecoderAlignment, 1);
    for (size_t i = 0; i < kSize; ++i)
      frames_.push_back(picture.In(copies_.emplace_back(picture.bytes, stream).data()));
  }

  void TimeSigning() const {
    const Array<uint8_t> signatures(kSize * sizeof(Signature), stream_);
    Time("sign " + name_,
         [&] { Sign(frames_, kLumaGrid, kChromaGrid, signatures.span(), stream_); });
  }

  void TimeWarp(int width, int height, const Affine& map, const std::string& how) const {
    std::vector<Crop> crops(kSize);
    for (size_t i = 0; i < kSize; ++i) crops[i] = {frames_[i], map};
    const Array<float> tensors(kSize * 3 * width * height, stream_);
    const TensorLayout layout = UnevenLayout(width, height, false);
    Time("warp " + name_ + " to " + std::to_string(width) + "x" + std::to_string(height) + how,
         [&] { WarpToTensors(crops, layout, tensors.span(), stream_); });
  }

 private:
  void Time(const std::string& name, const std::function<void()>& work) const {
    const double seconds = MedianSeconds(stream_, 21, work);
    PrintTime(name, seconds, kSize / seconds, "frames/s");
  }

  std::string name_;
  Stream stream_;
  std::deque<Array<uint8_t>> copies_;
  std::vector<Frame> frames_;
};

}  // namespace

void CheckWarps(Stream stream, Tally& tally) {
  const AwkwardFrames frames(stream);
  int number = 0;
  for (const Affine& map : AwkwardMaps()) {
    const std::string name = "awkward map " + std::to_string(number++);
    CompareWarps(frames, map, UnevenLayout(1, 1, false), 1, name, stream, tally);
    CompareWarps(frames, map, UnevenLayout(45, 19, number % 2 == 0), 1, name, stream, tally);
  }
  CompareWarps(frames, {2, 0, 0, 0, 2, 0}, {640, 288}, 11, "halving", stream, tally);
  CompareWarps(frames, {5.7F, 0, 0, 0, 2.4F, 0}, {224, 224}, 11, "stretching", stream, tally);
  CompareWarps(frames, TurnedMap(0.3F, 1.5F, 200, 9), {128, 128}, 11, "turning", stream, tally);

  WarpToTensors({}, {8, 8}, {}, stream);
  const std::vector<Crop> crop{{frames.on_gpu[0], {}}};
  tally.ExpectRefusal([&] { WarpToTensors(crop, {8, 8}, {}, stream); }, "a tensor without room");
}

void CheckSignatures(Stream stream, Tally& tally) {
  const AwkwardFrames frames(stream);
  for (const auto& [luma, chroma] :
       {std::pair{kLumaGrid, kChromaGrid}, {{1, 1}, {1, 1}}, {{301, 7}, {3, 50}}}) {
    const std::vector<uint8_t> expected = PlainSignatures(frames.on_cpu, luma, chroma);
    Array<uint8_t> signatures(expected.size(), stream);
    signatures.Fill(kPoison);
    Sign(frames.on_gpu, luma, chroma, signatures.span(), stream);
    tally.ExpectSameBits(signatures.Read(), expected,
                         "a signature of " + std::to_string(luma.columns) + " columns");
  }
  // Alone, a frame gets no more shared memory than it needs.
  Array<uint8_t> signature(sizeof(Signature), stream);
  for (size_t i = 0; i < frames.on_cpu.size(); ++i) {
    signature.Fill(kPoison);
    Sign({&frames.on_gpu[i], 1}, kLumaGrid, kChromaGrid, signature.span(), stream);
    tally.ExpectSameBits(signature.Read(),
                         PlainSignatures({frames.on_cpu[i]}, kLumaGrid, kChromaGrid),
                         "the signature of awkward frame " + std::to_string(i));
  }

  Sign({}, kLumaGrid, kChromaGrid, {}, stream);
  Frame frame = frames.on_gpu[0];
  const auto sign = [&] { Sign({&frame, 1}, kLumaGrid, kChromaGrid, signature.span(), stream); };
  frame.planes.luma.width = kWidestSigned + 1;
  tally.ExpectRefusal(sign, "too wide a frame");
  frame = {};
  tally.ExpectRefusal(sign, "an empty frame");
}

void TimePictures(Stream stream) {
  const FrameBatch batch(1280, 534, stream);
  batch.TimeSigning();
  FrameBatch(1920, 1080, stream).TimeSigning();
  batch.TimeWarp(640, 288, {2, 0, 0, 0, 2, 0}, ", padded");
  batch.TimeWarp(416, 416, {1280 / 416.0F, 0, 0, 0, 1280 / 416.0F, 0}, ", padded");
  batch.TimeWarp(224, 224, {1280 / 224.0F, 0, 0, 0, 534 / 224.0F, 0}, ", stretched");
  batch.TimeWarp(128, 128, TurnedMap(0.3F, 1.5F, 500, 100), ", a turned crop");
}

}  // namespace cineloom::gpu
