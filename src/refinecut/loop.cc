#include "refinecut/loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/error.h"
#include "timeline/ledger_rules.h"
#include "timeline/patch.h"

namespace cineloom::refinecut {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kConvergedCsr = 0.8;

const Json& OperationsOf(const Json& patch) {
  if (!patch.is_object() || !patch.contains("operations") || !patch.at("operations").is_array())
    throw Error(ErrorKind::kBadInput, R"(a patch must be an object with the array "operations")");
  int number = 0;
  for (const Json& operation : patch.at("operations")) {
    ++number;
    const Json op = operation.contains("op") ? operation.at("op") : Json();
    const bool has_path = operation.contains("path") && operation.at("path").is_string();
    const bool sets = (op == "add" || op == "replace") && operation.contains("value");
    if (has_path && (sets || op == "remove")) continue;
    throw Error(ErrorKind::kBadInput,
                fmt::format(R"(operation {} must be an add or a replace with "path" and "value", )"
                            R"(or a remove with "path")",
                            number));
  }
  return patch.at("operations");
}

}  // namespace

Loop::Loop(const Task& task) : task_(task), timeline_(task.first_timeline), ledger_(task.ledger) {
  try {
    Recompute(view_.emplace(ViewOf(task, *timeline_)), ledger_);
  } catch (const Error& error) {
    for (LedgerEntry& entry : ledger_) {
      entry.faults = 1;
      entry.evidence = fmt::format("the timeline is not valid: {}", error.what());
    }
  }
}

bool Loop::IsOver() const {
  return std::ssize(steps_) >= kMostSteps ||
         (!steps_.empty() && Csr() >= kConvergedCsr - kLedgerEpsilon);
}

void Loop::Offer(const Json& patch) {
  std::string gate = "schema";
  try {
    const Json& operations = OperationsOf(patch);
    gate = "apply";
    Json patched = PatchJson(*timeline_, operations);
    gate = "timeline";
    LedgerView view = ViewOf(task_, patched);
    const Ledger before = ledger_;
    Recompute(view, ledger_);
    regressed_ =
        regressed_ || !std::ranges::equal(before, ledger_, std::less_equal(),
                                          &LedgerEntry::satisfied, &LedgerEntry::satisfied);
    view_ = std::move(view);
    timeline_ = ShareJson(std::move(patched));
    Record(ShareJson(patch), "", "");
  } catch (const Error& error) {
    Record(ShareJson(patch), gate, error.what());
  }
}

void Loop::RejectUnparsed(const std::string& cause) { Record(ShareJson(nullptr), "parse", cause); }

void Loop::Record(SharedJson patch, std::string gate, std::string error) {
  steps_.push_back({std::move(patch), std::move(gate), std::move(error), Csr(), {}});
  for (const LedgerEntry& entry : ledger_) {
    if (!entry.satisfied()) steps_.back().failing.push_back(entry.item_id);
  }
}

double Loop::Csr() const {
  if (!view_) return 0;
  if (ledger_.empty()) return 1;
  return static_cast<double>(std::ranges::count_if(ledger_, &LedgerEntry::satisfied)) /
         static_cast<double>(ledger_.size());
}

std::optional<double> Loop::Recall() const {
  std::set<std::string> required;
  for (const LedgerEntry& entry : ledger_) {
    if (entry.type != "must_keep_clip") continue;
    for (std::string& id : RuleSpec(*entry.spec).Texts("clip_ids")) required.insert(std::move(id));
  }
  if (required.empty()) return std::nullopt;
  if (!view_) return 0;
  const std::vector<LedgerClip>& clips = view_->clips;
  const auto present = std::ranges::count_if(required, [&](const std::string& id) {
    return std::ranges::count(clips, id, &LedgerClip::id) > 0;
  });
  return static_cast<double>(present) / static_cast<double>(required.size());
}

Json Loop::Steps() const {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json steps = Json::array();
  for (const Step& step : steps_) {
    steps.push_back({{"step", steps.size() + 1},
                     {"patch", *step.patch},
                     {"applied", step.gate.empty()},
                     {"gate", or_null(step.gate)},
                     {"error", or_null(step.error)},
                     {"csr", step.csr},
                     {"failing", step.failing}});
  }
  return steps;
}

Json Loop::Terms() const {
  double seconds = 0;
  if (view_) {
    for (const LedgerClip& clip : view_->clips) seconds += clip.seconds;
  }
  const auto if_valid = [&](bool holds) { return view_ && holds ? 1 : 0; };
  const double csr = Csr();
  const int hard_pass = if_valid(csr == 1);
  const double pasr = static_cast<double>(std::ranges::count(steps_, "", &Step::gate)) /
                      static_cast<double>(std::max<size_t>(steps_.size(), 1));
  const std::optional<double> recall = Recall();
  const int duration_pass =
      if_valid(std::abs(seconds - task_.target_seconds) <= kTargetSlackSeconds + kLedgerEpsilon);
  // In hundredths, so that a perfect task comes to exactly 1.
  const double points = 30 * csr + 15 * hard_pass + 15 * pasr + 15 * recall.value_or(0) +
                        10 * duration_pass + 10 * if_valid(true) + 5 * if_valid(!regressed_);
  return {{"final_csr", csr},
          {"hard_pass", hard_pass},
          {"pasr", pasr},
          {"req_clip_recall", recall ? Json(*recall) : Json()},
          {"duration_pass", duration_pass},
          {"timeline_validity", if_valid(true)},
          {"no_regression", if_valid(!regressed_)},
          {"converged_at_3", if_valid(csr >= kConvergedCsr - kLedgerEpsilon)},
          {"ves", points / (recall ? 100 : 85)},
          {"ves_zero", points / 100}};
}

}  // namespace cineloom::refinecut
