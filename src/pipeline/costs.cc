#include "pipeline/costs.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/time.h"
#include "schema/llm.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

void AddCost(const Cost& more, Cost& total) {
  total.calls += more.calls;
  total.input_tokens += more.input_tokens;
  total.output_tokens += more.output_tokens;
  total.usd += more.usd;
}

Cost Total(const Costs& costs) {
  Cost total;
  for (const auto& [item, cost] : costs) AddCost(cost, total);
  return total;
}

std::string Dollars(double usd) {
  return fmt::format("US${:.{}f}", usd, usd > 0 && usd < 0.1 ? 4 : 2);
}

std::string InWords(const Cost& cost) {
  return fmt::format("{}, {} tokens in and {} out, {}", Counted(cost.calls, "call"),
                     cost.input_tokens, cost.output_tokens, Dollars(cost.usd));
}

std::string Itemised(std::string_view heading, const Costs& costs) {
  constexpr int kMostLines = 20;
  std::string text = fmt::format("{}: {}\n", heading, InWords(Total(costs)));
  if (costs.size() > kMostLines) return text + "  status.json has each one's part\n";
  for (const auto& [item, cost] : costs) {
    if (costs.size() > 1) text += fmt::format("  {}: {}\n", item, InWords(cost));
  }
  return text;
}

Json ToJson(const Cost& cost) {
  return {{"calls", cost.calls},
          {"input_tokens", cost.input_tokens},
          {"output_tokens", cost.output_tokens},
          {"usd", cost.usd}};
}

Json ToJson(const Costs& costs) {
  Json json = ToJson(Total(costs));
  json["items"] = Json::object();
  for (const auto& [item, cost] : costs) json["items"][item] = ToJson(cost);
  return json;
}

// To two figures, or more before the point.
std::string HoursIn(double seconds) {
  const double hours = seconds / 3600;
  const int places =
      hours > 0 ? std::max(1 - static_cast<int>(std::floor(std::log10(hours))), 0) : 0;
  return fmt::format("{:.{}f}", hours, places);
}

std::string WorkLine(const ProjectedWork& work, std::string_view doing, std::string_view noun) {
  if (work.items + work.done == 0) return "";
  std::string text = fmt::format("  {} {}", doing, Counted(work.items, noun));
  if (work.items > 0) text += fmt::format(" ({})", FormatDuration(work.seconds));
  if (work.samples > 0) {
    text += fmt::format(": {} core-hours and {}, from a sample of {}", HoursIn(work.core_seconds),
                        FormatBytes(work.bytes), Counted(work.samples, "film"));
  } else if (work.items > 0) {
    text += ": not counted, as no film could be sampled; see --films";
  }
  if (work.done > 0) text += fmt::format("; {} already done", work.done);
  return text + "\n";
}

Json ToJson(const ProjectedWork& work) {
  return {{"to_do", work.items},
          {"done", work.done},
          {"duration", work.seconds},
          {"core_hours", work.core_seconds / 3600},
          {"bytes", std::llround(work.bytes)},
          {"sampled_films", work.samples},
          {"sampled_duration", work.timed_seconds}};
}

double NodeSecondsOf(const Projection& projection) {
  return (projection.films.core_seconds + projection.edits.core_seconds) / projection.cores_a_node;
}

}  // namespace

std::string FormatBytes(double bytes) {
  constexpr std::array kUnits{"kB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (bytes /= 1000; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 99.5 ? 1 : 0, kUnits.at(unit));
}

std::string FormatProjection(const Projection& projection) {
  std::string text =
      fmt::format("Projection: {} node-hours on nodes of {} like this one, and {} of disk\n",
                  HoursIn(NodeSecondsOf(projection)), Counted(projection.cores_a_node, "core"),
                  FormatBytes(projection.films.bytes + projection.edits.bytes));
  text += WorkLine(projection.films, "analysing", "film");
  if (projection.scratch_bytes > 0) {
    text += fmt::format("    a film needs up to {} more until its archive is written\n",
                        FormatBytes(projection.scratch_bytes));
  }
  text += WorkLine(projection.edits, "rendering", "edit");
  if (projection.edits_of_unknown_length > 0) {
    text += fmt::format("    {} of unknown length counted as {} each; --plan-only would tell\n",
                        Counted(projection.edits_of_unknown_length, "edit"),
                        FormatDuration(kUsualEditSeconds));
  }
  return text;
}

Cost::Cost(const Usage& usage)
    : calls(usage.calls()),
      input_tokens(usage.input_tokens()),
      output_tokens(usage.output_tokens()),
      usd(usage.usd()) {}

void AddCosts(const Costs& more, const std::string& prefix, Costs& total) {
  for (const auto& [item, cost] : more) AddCost(cost, total[prefix + item]);
}

std::string FormatCosts(const CostReport& report) {
  if (!report.estimate && report.spent_now.empty()) return "";
  std::string text = report.estimate ? Itemised("Estimate", *report.estimate)
                                     : Itemised("Spent", report.spent_now);
  if (report.projection) text = FormatProjection(*report.projection) + text;
  const Cost spent = Total(report.spent);
  if (report.budget_usd) {
    text += fmt::format("Of the budget of {}, this folder has spent {}.\n",
                        Dollars(*report.budget_usd), Dollars(spent.usd));
    if (report.estimate && spent.usd + Total(*report.estimate).usd > *report.budget_usd)
      text += "The rest would not finish the job.\n";
  } else if (spent.calls > Total(report.spent_now).calls) {
    text += fmt::format("In all, this folder has spent {}.\n", Dollars(spent.usd));
  }
  return text;
}

void AddCostsToStatus(const CostReport& report, Json& status) {
  Json& cost = status["cost"] = ToJson(report.spent);
  cost["this_run"] = ToJson(Total(report.spent_now));
  cost["budget_usd"] = report.budget_usd ? Json(*report.budget_usd) : Json();
  if (report.estimate) status["estimate"] = ToJson(*report.estimate);
  if (!report.projection) return;
  const Projection& projection = *report.projection;
  status["projection"] = {{"node_hours", NodeSecondsOf(projection) / 3600},
                          {"cores_per_node", projection.cores_a_node},
                          {"scratch_bytes", std::llround(projection.scratch_bytes)},
                          {"films", ToJson(projection.films)},
                          {"edits", ToJson(projection.edits)}};
}

}  // namespace cineloom
