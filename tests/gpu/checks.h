#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compute/cuda/device.h"
#include "compute/cuda/kmeans.h"

// The program that tools/gpu-check builds. It needs only the CUDA toolkit, so no GoogleTest.

namespace cineloom::gpu {

// Counts one kernel's comparisons, and prints the first few that fail.
class Tally {
 public:
  void Expect(bool holds, const std::string& what);

  // Expects `call` to throw an Error.
  void ExpectRefusal(const std::function<void()>& call, const std::string& what);

  template <typename T>
  void ExpectSameBits(const std::vector<T>& gpu, const std::vector<T>& cpu,
                      const std::string& what) {
    ExpectSameBytes(std::as_bytes(std::span(gpu)), std::as_bytes(std::span(cpu)), sizeof(T), what);
  }

  // Prints a line, and returns whether all held.
  bool Report(const std::string& name) const;

 private:
  void ExpectSameBytes(std::span<const std::byte> gpu, std::span<const std::byte> cpu,
                       size_t value_size, const std::string& what);

  int cases_ = 0;
  int failures_ = 0;
};

// Outputs start as this byte, so that a value that was never written shows.
inline constexpr int kPoison = 0xA5;

// The median time of what `work` queues on `stream`, by the GPU's clock, after a run to warm up.
double MedianSeconds(Stream stream, int runs, const std::function<void()>& work);
void PrintTime(const std::string& work, double seconds, double rate, const std::string& unit);

void CheckWarps(Stream stream, Tally& tally);
void CheckSignatures(Stream stream, Tally& tally);
void CheckNearest(Stream stream, Tally& tally);
void CheckKMeans(Stream stream, Tally& tally);
// Only where CINELOOM_WITH_NCCL is defined.
void CheckNccl(Stream stream, Tally& tally);
void CheckModule(Stream stream, Tally& tally);

void TimeCopy(Stream stream);
void TimePictures(Stream stream);
void TimeVectors(Stream stream);
void TimeNccl();

struct Rank {
  int device = 0;
  AllReduce all_reduce;
};

// Runs k-means with a thread for each rank and uneven shares, and compares it with the CPU's.
void CheckKMeansOverRanks(const std::vector<Rank>& ranks, Tally& tally);

// Runs `work` for each rank on a thread of its own. If one throws, the program ends with its
// message, since the rest may wait for it for ever.
void OnEveryRank(size_t ranks, const std::function<void(size_t rank)>& work);

}  // namespace cineloom::gpu
