#pragma once

#include "bench/benchmark.h"

namespace cineloom {

BenchmarkKind RefineCutBenchmark();

}  // namespace cineloom
