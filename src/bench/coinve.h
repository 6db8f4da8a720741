#pragma once

#include "bench/benchmark.h"

namespace cineloom {

BenchmarkKind CoinveBenchmark();

}  // namespace cineloom
