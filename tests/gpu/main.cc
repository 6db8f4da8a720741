#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <thread>

#include "base/error.h"
#include "checks.h"

namespace cineloom::gpu {
namespace {

constexpr int kMismatch = 1;
constexpr int kCannotRun = 2;

bool Passes(const std::string& name, void (*check)(Stream, Tally&), Stream stream) {
  Tally tally;
  check(stream, tally);
  return tally.Report(name);
}

int Run(bool timed) {
  const int devices = CountDevices();
  UseDevice(0);
  std::cout << "GPU 0 of " << devices << ": " << DescribeDevice() << "\n";
  const OwnedStream stream = MakeStream();
  bool passed = Passes("warps", CheckWarps, stream.get());
  passed &= Passes("signatures", CheckSignatures, stream.get());
  passed &= Passes("top-k", CheckNearest, stream.get());
  passed &= Passes("k-means", CheckKMeans, stream.get());
#ifdef CINELOOM_WITH_NCCL
  passed &= Passes("NCCL", CheckNccl, stream.get());
  passed &= Passes("the program's module", CheckModule, stream.get());
#else
  std::cout << "skipped NCCL: it is not installed where nvcc looks; set NCCL_HOME to its folder\n";
#endif
  if (passed && timed) {
    TimeCopy(stream.get());
    TimePictures(stream.get());
    TimeVectors(stream.get());
#ifdef CINELOOM_WITH_NCCL
    TimeNccl();
#endif
  }
  std::cout << (passed ? "gpu-check: passed\n" : "gpu-check: FAILED\n");
  return passed ? 0 : kMismatch;
}

}  // namespace

void Tally::Expect(bool holds, const std::string& what) {
  ++cases_;
  if (!holds && ++failures_ <= 5) std::cout << "  wrong: " << what << "\n";
}

void Tally::ExpectRefusal(const std::function<void()>& call, const std::string& what) {
  bool refused = false;
  try {
    call();
  } catch (const Error& error) {
    refused = error.kind() != ErrorKind::kSystem;
  }
  Expect(refused, what + " was not refused");
}

void Tally::ExpectSameBytes(std::span<const std::byte> gpu, std::span<const std::byte> cpu,
                            size_t value_size, const std::string& what) {
  const auto [in_gpu, in_cpu] = std::ranges::mismatch(gpu, cpu);
  Expect(in_gpu == gpu.end() && in_cpu == cpu.end(),
         what + " differs from the CPU's at value " +
             std::to_string((in_gpu - gpu.begin()) / value_size));
}

bool Tally::Report(const std::string& name) const {
  std::cout << (failures_ == 0 ? "ok      " : "FAILED  ") << name << ": " << cases_ - failures_
            << " of " << cases_ << " cases\n";
  return failures_ == 0;
}

void PrintTime(const std::string& work, double seconds, double rate, const std::string& unit) {
  std::cout << std::left << std::setw(62) << work << std::right << std::fixed
            << std::setprecision(3) << std::setw(9) << seconds * 1e3 << " ms"
            << std::setprecision(0) << std::setw(10) << rate << " " << unit << "\n";
}

void OnEveryRank(size_t ranks, const std::function<void(size_t rank)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (size_t rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&work, rank] {
      try {
        work(rank);
      } catch (const std::exception& error) {
        std::cerr << "gpu-check: rank " << rank << ": " << error.what() << "\n";
        std::_Exit(kCannotRun);
      }
    });
  }
}

}  // namespace cineloom::gpu

int main(int argc, char** argv) {
  std::cout << std::unitbuf;
  try {
    return cineloom::gpu::Run(argc < 2 || std::string_view(argv[1]) != "--no-times");
  } catch (const std::exception& error) {
    std::cerr << "gpu-check: " << error.what() << "\n";
    return cineloom::gpu::kCannotRun;
  }
}
