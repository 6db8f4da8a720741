#pragma once

#include "bench/benchmark.h"

namespace cineloom {

BenchmarkKind AveCompassBenchmark();

}  // namespace cineloom
