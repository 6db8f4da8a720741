#include <algorithm>

#include "checks.h"
#include "compute/cuda/launch.cuh"

namespace cineloom::gpu {
namespace {

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Event MakeEvent() {
  cudaEvent_t event = nullptr;
  Check(cudaEventCreate(&event), "make an event");
  return {event, cudaEventDestroy};
}

}  // namespace

double MedianSeconds(Stream stream, int runs, const std::function<void()>& work) {
  const Event start = MakeEvent();
  const Event end = MakeEvent();
  work();
  Wait(stream);
  std::vector<float> milliseconds(runs);
  for (float& time : milliseconds) {
    Check(cudaEventRecord(start.get(), stream), "record an event");
    work();
    Check(cudaEventRecord(end.get(), stream), "record an event");
    Wait(stream);
    Check(cudaEventElapsedTime(&time, start.get(), end.get()), "read the time");
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  return milliseconds[runs / 2] / 1e3;
}

void TimeCopy(Stream stream) {
  constexpr size_t kBytes = size_t{1} << 30;
  Array<char> from(kBytes, stream);
  const Array<char> to(kBytes, stream);
  from.Fill(kPoison);
  const double seconds =
      MedianSeconds(stream, 21, [&] { CopyBytes(to.data(), from.data(), kBytes, stream); });
  PrintTime("copy 1 GiB within the GPU", seconds, 2 * kBytes / seconds / 1e9,
            "GB/s read and written");
}

}  // namespace cineloom::gpu
