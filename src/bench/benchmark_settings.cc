#include "bench/benchmark_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/error.h"
#include "base/files.h"
#include "bench/benchmark.h"
#include "inputs/job_study.h"
#include "inputs/paths.h"
#include "text/utf8.h"

namespace cineloom {

BenchmarkSettings::BenchmarkSettings(const BenchmarkKind& kind, const BenchmarkRequest& request)
    : out_(request.out), job_file_(request.job_file) {
  for (const auto& [name, value] : request.settings) {
    const auto known =
        std::ranges::find(kind.options, FieldKey(name),
                          [](const BenchmarkOption& option) { return FieldKey(option.name); });
    if (known == kind.options.end()) {
      std::vector<std::string> names;
      std::ranges::transform(kind.options, std::back_inserter(names),
                             [&](const BenchmarkOption& option) { return Spelt(option.name); });
      Fail(fmt::format("{} takes no {}; it takes {}", kind.name, Spelt(name),
                       fmt::join(names, ", ")));
    }
    if (!values_.emplace(known->name, value).second) Fail(Spelt(name) + " is given twice");
  }
}

void BenchmarkSettings::Require(const std::string& name) const {
  if (Has(name)) return;
  Fail(Spelt(name) + (job_file_.empty() ? " is missing; see --help" : " is missing from `score`"));
}

std::string BenchmarkSettings::Text(const std::string& name) const {
  return Has(name) ? values_.at(name) : "";
}

std::filesystem::path BenchmarkSettings::Path(const std::string& name) const {
  if (!Has(name) || job_file_.empty()) return Text(name);
  return ResolveWrittenPath(job_file_, Text(name));
}

bool BenchmarkSettings::Flag(const std::string& name) const {
  if (Text(name).empty()) return Has(name);
  const std::optional<bool> flag = ParseFlag(Text(name));
  if (!flag) Fail(Spelt(name) + " must be true or false, not " + QuoteValue(Text(name)));
  return *flag;
}

double BenchmarkSettings::Number(const std::string& name, double most, double otherwise) const {
  if (!Has(name)) return otherwise;
  const std::string text = Text(name);
  const char* end = text.data() + text.size();
  double value = -1;
  if (std::from_chars(text.data(), end, value).ptr != end || std::isnan(value) || value < 0 ||
      value > most) {
    Fail(fmt::format("{} must be a number from 0 to {}, not {}", Spelt(name), most,
                     QuoteValue(text)));
  }
  return value;
}

int BenchmarkSettings::Count(const std::string& name, int most, int otherwise) const {
  const double value = Number(name, most, otherwise);
  if (value != std::floor(value))
    Fail(Spelt(name) + " must be a whole number, not " + QuoteValue(Text(name)));
  return static_cast<int>(value);
}

std::string BenchmarkSettings::Spelt(const std::string& name) const {
  if (job_file_.empty()) return "--" + name;
  std::string key = name;
  std::ranges::replace(key, '-', '_');
  return "`" + key + "`";
}

void BenchmarkSettings::Fail(const std::string& message) const {
  throw Error(ErrorKind::kUsage,
              job_file_.empty() ? message : Printable(job_file_) + ": " + message);
}

}  // namespace cineloom
