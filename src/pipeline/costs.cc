#include "pipeline/costs.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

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

}  // namespace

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
}

}  // namespace cineloom
