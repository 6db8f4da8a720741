#include "bench/cinebench_metrics.h"

#include <algorithm>
#include <array>

namespace cineloom::cinebench {
namespace {

std::optional<Portion> PortionIf(bool counts, double part, double whole = 1) {
  return counts ? std::optional(Portion{part, whole}) : std::nullopt;
}

template <double Agreement::* kField>
std::optional<Portion> OfPossible(const Mark& mark) {
  return PortionIf(mark.task->feasible, mark.agreement.*kField);
}

std::optional<Portion> PooledF1(const Mark& mark) {
  const Agreement& counts = mark.agreement;
  return PortionIf(mark.task->feasible, 2 * counts.shared_shots,
                   counts.output_shots + counts.reference_shots);
}

template <bool kFeasible>
std::optional<Portion> Refusal(const Mark& mark) {
  return PortionIf(mark.task->feasible == kFeasible, mark.status == Mark::Status::kRefused ? 1 : 0);
}

std::optional<Portion> Success(const Mark& mark) {
  return Portion{mark.status == Mark::Status::kError ? 0.0 : 1.0, 1};
}

std::optional<Portion> Quality(const Mark& mark) {
  return PortionIf(mark.judgement.kind == Judgement::Kind::kValid, mark.judgement.score);
}

constexpr auto kMetrics =
    std::to_array<Metric>({{"precision", "Precision", 100, OfPossible<&Agreement::precision>},
                           {"recall", "Recall", 100, OfPossible<&Agreement::recall>},
                           {"f1", "F1", 100, OfPossible<&Agreement::f1>},
                           {"pooled_f1", "Pooled F1", 100, PooledF1},
                           {"tcs", "TCS", 100, OfPossible<&Agreement::tcs>},
                           {"arr", "ARR", 100, Refusal<false>},
                           {"wrongful_refusal_rate", "Wrongful refusals", 100, Refusal<true>},
                           {"esr", "ESR", 100, Success},
                           {"cq", "CQ", 1, Quality}});

}  // namespace

std::span<const Metric> Metrics() { return kMetrics; }

const Metric& MetricNamed(std::string_view key) {
  return kMetrics.at(std::ranges::find(kMetrics, key, &Metric::key) - kMetrics.begin());
}

std::vector<Portion> PortionsOf(const Metric& metric, const Marks& marks) {
  std::vector<Portion> portions;
  for (const Mark& mark : marks) {
    if (const std::optional<Portion> portion = metric.portion(mark)) portions.push_back(*portion);
  }
  return portions;
}

}  // namespace cineloom::cinebench
