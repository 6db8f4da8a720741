#pragma once

#include <span>
#include <string_view>

#include "bench/cinebench_marks.h"
#include "bench/statistics.h"

namespace cineloom::cinebench {

struct Metric {
  // In files, and for people.
  std::string_view key;
  std::string_view label;
  double scale = 100;
  // Nothing for a task that is not in its denominator.
  std::optional<Portion> (*portion)(const Mark&) = nullptr;
};

std::span<const Metric> Metrics();

const Metric& MetricNamed(std::string_view key);

// Of the tasks in its denominator.
std::vector<Portion> PortionsOf(const Metric& metric, const Marks& marks);

}  // namespace cineloom::cinebench
