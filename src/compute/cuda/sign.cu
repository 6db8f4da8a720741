#include "compute/cuda/sign.h"

#include <algorithm>
#include <array>

#include "compute/arithmetic/cells.h"
#include "compute/cuda/launch.cuh"

namespace cineloom::gpu {
namespace {

constexpr size_t kFramesPerLaunch = 128;
using Frames = std::array<Frame, kFramesPerLaunch>;

constexpr int kThreads = 128;
constexpr int kChunk = sizeof(uint4);

constexpr int CellsIn(CellGrid grid) { return grid.columns * grid.rows; }
constexpr int BytesInRow(const Plane& plane, int step) { return (plane.width - 1) * step + 1; }

// SumOfColumn for the kChunk columns from `offset`. Both their bytes and `sums` are aligned.
__device__ void SumChunk(const Plane& band, int offset, uint16_t* sums) {
  // Each word holds the sums of two columns.
  std::array<unsigned, kChunk / 2> pairs{};
#pragma unroll 6
  for (int y = 0; y < band.height; ++y) {
    const uint4 chunk =
        __ldg(reinterpret_cast<const uint4*>(band.pixels + y * band.stride + offset));
    const std::array<unsigned, 4> words{chunk.x, chunk.y, chunk.z, chunk.w};
    for (int i = 0; i < 4; ++i) {
      pairs[2 * i] += __byte_perm(words[i], 0, 0x4140);
      pairs[2 * i + 1] += __byte_perm(words[i], 0, 0x4342);
    }
  }
  reinterpret_cast<uint4*>(sums)[0] = {pairs[0], pairs[1], pairs[2], pairs[3]};
  reinterpret_cast<uint4*>(sums)[1] = {pairs[4], pairs[5], pairs[6], pairs[7]};
}

// The block fills one row of cells. `steps` is the plane's limited range, or 0 if it is in that.
__device__ void ShrinkBand(const Plane& band, int step, int columns, int steps, uint8_t* cells) {
  extern __shared__ uint4 shared[];
  // The sums are shifted as the pixels are, so that whole chunks of both are aligned.
  const int shift = static_cast<int>(reinterpret_cast<uintptr_t>(band.pixels) % kChunk);
  uint16_t* sums = reinterpret_cast<uint16_t*>(shared) + shift;
  const int bytes = BytesInRow(band, step);
  const int head = band.stride % kChunk == 0 ? min((kChunk - shift) % kChunk, bytes) : bytes;
  const int body = (bytes - head) / kChunk * kChunk;
  for (int x = head + threadIdx.x * kChunk; x < head + body; x += kThreads * kChunk)
    SumChunk(band, x, sums + x);
  // The last threads are the likeliest to have had no chunk.
  for (int i = kThreads - 1 - threadIdx.x; i < bytes - body; i += kThreads) {
    const int x = i < head ? i : i + body;
    sums[x] = SumOfColumn(band, x);
  }
  __syncthreads();
  for (int column = threadIdx.x; column < columns; column += kThreads) {
    const uint8_t mean =
        MeanOfCell(sums, step, SpanOfCell(column, columns, band.width), band.height);
    cells[column] = steps == 0 ? mean : LimitedValue(mean, steps);
  }
}

// A block for each row of cells: luma's, then blue's, then red's.
__global__ void SignKernel(const __grid_constant__ Frames frames, CellGrid luma, CellGrid chroma,
                           uint8_t* signatures) {
  const Frame& frame = frames[blockIdx.y];
  const YuvPlanes& planes = frame.planes;
  uint8_t* cells = signatures + size_t{blockIdx.y} * (CellsIn(luma) + 2 * CellsIn(chroma));
  int row = blockIdx.x;
  if (row < luma.rows) {
    ShrinkBand(BandOfCells(planes.luma, row, luma.rows), 1, luma.columns,
               planes.full_range ? kLumaSteps : 0, cells + row * luma.columns);
    return;
  }
  row -= luma.rows;
  const Plane& plane = row < chroma.rows ? planes.blue : planes.red;
  ShrinkBand(BandOfCells(plane, row % chroma.rows, chroma.rows), frame.chroma_step, chroma.columns,
             planes.full_range ? kChromaSteps : 0, cells + CellsIn(luma) + row * chroma.columns);
}

int WidestRow(const Frame& frame) {
  const YuvPlanes& planes = frame.planes;
  for (const Plane& plane : {planes.luma, planes.blue, planes.red})
    Require(plane.width > 0 && plane.height > 0, "an empty picture has no signature");
  return std::max({planes.luma.width, BytesInRow(planes.blue, frame.chroma_step),
                   BytesInRow(planes.red, frame.chroma_step)});
}

}  // namespace

void Sign(std::span<const Frame> frames, CellGrid luma, CellGrid chroma,
          std::span<uint8_t> signatures, Stream stream) {
  const size_t size = CellsIn(luma) + 2 * CellsIn(chroma);
  Require(signatures.size() == frames.size() * size,
          "signatures must have exactly the room for their frames");
  Frames batch;
  for (size_t first = 0; first < frames.size(); first += kFramesPerLaunch) {
    const size_t count = std::min(kFramesPerLaunch, frames.size() - first);
    int widest = 0;
    for (size_t i = 0; i < count; ++i) {
      batch[i] = frames[first + i];
      widest = std::max(widest, WidestRow(batch[i]));
    }
    Require(widest <= kWidestSigned, "a picture is too wide to sign; use the CPU for it");
    const dim3 grid(luma.rows + 2 * chroma.rows, static_cast<unsigned>(count));
    SignKernel<<<grid, kThreads, (widest + kChunk) * sizeof(uint16_t), stream>>>(
        batch, luma, chroma, signatures.data() + first * size);
    CheckLaunch("sign pictures");
  }
}

}  // namespace cineloom::gpu
