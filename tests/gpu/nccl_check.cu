#include <nccl.h>

#include <algorithm>
#include <iostream>
#include <random>

#include "base/error.h"
#include "checks.h"

namespace cineloom::gpu {
namespace {

void CheckStatus(ncclResult_t status, const std::string& action) {
  if (status == ncclSuccess) return;
  throw Error(ErrorKind::kSystem, "NCCL: cannot " + action + ": " + ncclGetErrorString(status) +
                                      "; NCCL_DEBUG=WARN says more");
}

// One rank for each GPU of this machine.
class Communicators {
 public:
  Communicators() : communicators_(CountDevices()) {
    const int count = static_cast<int>(communicators_.size());
    CheckStatus(ncclCommInitAll(communicators_.data(), count, nullptr), "join the GPUs");
    for (int device = 0; device < count; ++device) {
      const ncclComm_t communicator = communicators_[device];
      ranks.push_back({device, [=](Reduction reduction, std::span<int64_t> values, Stream stream) {
                         CheckStatus(
                             ncclAllReduce(values.data(), values.data(), values.size(), ncclInt64,
                                           reduction == Reduction::kSum ? ncclSum : ncclMax,
                                           communicator, stream),
                             "all-reduce");
                       }});
    }
  }
  Communicators(const Communicators&) = delete;
  ~Communicators() { std::for_each(communicators_.begin(), communicators_.end(), ncclCommDestroy); }

  std::vector<Rank> ranks;

 private:
  std::vector<ncclComm_t> communicators_;
};

// The sums of 1024 centres of 384 values, and the count of moves.
constexpr size_t kKMeansValues = 1024 * 384 + 1;

void CompareAllReduce(const std::vector<Rank>& ranks, Reduction reduction, size_t size,
                      Tally& tally) {
  std::mt19937_64 random(size);
  std::vector<std::vector<int64_t>> values(ranks.size(), std::vector<int64_t>(size));
  std::vector<int64_t> expected(size, reduction == Reduction::kSum ? 0 : INT64_MIN);
  for (std::vector<int64_t>& own : values) {
    for (size_t i = 0; i < size; ++i) {
      own[i] = static_cast<int64_t>(random()) / 1024;
      expected[i] =
          reduction == Reduction::kSum ? expected[i] + own[i] : std::max(expected[i], own[i]);
    }
  }
  OnEveryRank(ranks.size(), [&](size_t rank) {
    UseDevice(ranks[rank].device);
    const OwnedStream stream = MakeStream();
    const Array<int64_t> own(values[rank], stream.get());
    ranks[rank].all_reduce(reduction, own.span(), stream.get());
    values[rank] = own.Read();
  });
  for (const std::vector<int64_t>& own : values)
    tally.ExpectSameBits(own, expected, "an all-reduce of " + std::to_string(size) + " values");
}

}  // namespace

void CheckNccl(Stream /*stream*/, Tally& tally) {
  const Communicators communicators;
  int version = 0;
  CheckStatus(ncclGetVersion(&version), "read the version");
  std::cout << "NCCL " << version / 10000 << "." << version / 100 % 100 << "." << version % 100
            << ", GPUs: " << communicators.ranks.size()
            << (communicators.ranks.size() == 1 ? ", so no data crosses between GPUs\n" : "\n");
  for (const Reduction reduction : {Reduction::kSum, Reduction::kMax}) {
    for (const size_t size : {size_t{1}, size_t{1001}, kKMeansValues})
      CompareAllReduce(communicators.ranks, reduction, size, tally);
  }
  CheckKMeansOverRanks(communicators.ranks, tally);
}

void TimeNccl() {
  if (CountDevices() == 1) {
    std::cout << "all-reduce: not timed, since on one GPU it moves nothing\n";
    return;
  }
  const Communicators communicators;
  const std::vector<Rank>& ranks = communicators.ranks;
  OnEveryRank(ranks.size(), [&](size_t rank) {
    UseDevice(ranks[rank].device);
    const OwnedStream stream = MakeStream();
    Array<int64_t> values(kKMeansValues, stream.get());
    values.Fill(kPoison);
    const double seconds = MedianSeconds(stream.get(), 21, [&] {
      ranks[rank].all_reduce(Reduction::kSum, values.span(), stream.get());
    });
    if (rank == 0) {
      PrintTime("all-reduce the sums of 1024 centres of 384", seconds,
                kKMeansValues * sizeof(int64_t) / seconds / 1e6, "MB/s");
    }
  });
}

}  // namespace cineloom::gpu
