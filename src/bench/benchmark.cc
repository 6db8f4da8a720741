#include "bench/benchmark.h"

#include <fmt/format.h>

#include "base/error.h"
#include "bench/ave.h"
#include "bench/coinve.h"
#include "bench/refinecut.h"
#include "inputs/input_node.h"
#include "text/utf8.h"

namespace cineloom {

std::span<const BenchmarkKind> AllBenchmarks() {
  static const std::vector<BenchmarkKind> kinds{
      CoinveBenchmark(),
      AveCompassBenchmark(),
      RefineCutBenchmark(),
  };
  return kinds;
}

const BenchmarkKind& BenchmarkNamed(std::string_view name) {
  std::string names = "cinebench";
  for (const BenchmarkKind& kind : AllBenchmarks()) {
    if (FieldKey(kind.name) == FieldKey(name)) return kind;
    names += ", " + kind.name;
  }
  throw Error(ErrorKind::kUsage,
              fmt::format("there is no benchmark {}; there are {}", QuoteValue(name), names));
}

}  // namespace cineloom
