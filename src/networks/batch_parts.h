#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "networks/session.h"

namespace cineloom {

// Runs a batch in parts of at most `most` items, and joins their outputs. Where `run` throws
// GpuFull, `most` is halved for good; if one item is too much, the error passes.
std::vector<Tensor> RunInParts(const TensorView& batch, std::atomic<int64_t>& most,
                               const std::function<std::vector<Tensor>(const TensorView&)>& run);

}  // namespace cineloom
