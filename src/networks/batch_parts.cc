#include "networks/batch_parts.h"

#include <algorithm>
#include <utility>

#include "compute/gpu_module.h"

namespace cineloom {
namespace {

void JoinOutputs(std::vector<Tensor> more, std::vector<Tensor>& outputs) {
  if (outputs.empty()) {
    outputs = std::move(more);
    return;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].shape[0] += more[i].shape[0];
    outputs[i].values.insert(outputs[i].values.end(), more[i].values.begin(), more[i].values.end());
  }
}

}  // namespace

std::vector<Tensor> RunInParts(const TensorView& batch, std::atomic<int64_t>& most,
                               const std::function<std::vector<Tensor>(const TensorView&)>& run) {
  const int64_t items = batch.shape[0];
  std::vector<Tensor> outputs;
  for (int64_t first = 0; first < items;) {
    const int64_t count = std::min(most.load(), items - first);
    const size_t size = batch.values.size() / items;
    TensorView part = batch;
    part.shape[0] = count;
    part.values = batch.values.subspan(first * size, count * size);
    try {
      JoinOutputs(run(part), outputs);
      first += count;
    } catch (const GpuFull&) {
      if (count == 1) throw;
      most = count / 2;
    }
  }
  return outputs;
}

}  // namespace cineloom
