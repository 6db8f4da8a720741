#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "compute/arithmetic/centres.h"
#include "compute/cuda/device.h"

namespace cineloom::gpu {

enum class Reduction { kSum, kMax };

// Queues an all-reduce over every rank, in place, of values on the GPU: one ncclAllReduce.
using AllReduce = std::function<void(Reduction, std::span<int64_t> values, Stream)>;

// The CPU's KMeans, with the same bits. The spans are on the GPU; `centres` is updated in place.
// With `all_reduce`, every rank calls it with the same centres and its own share of the points,
// which may be empty, and gets the centres that one rank would have found from them all.
// It waits for the stream, and returns how many times it moved the centres.
int KMeans(std::span<const float> points, std::span<const float> weights, std::span<float> centres,
           int dimensions, std::span<int> members, Stream stream, const AllReduce& all_reduce = {},
           int rounds = kMaxKMeansRounds);

}  // namespace cineloom::gpu
