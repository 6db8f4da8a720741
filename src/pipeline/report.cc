#include "pipeline/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/time.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using State = ItemReport::State;

// Variants and repeats mostly fail alike.
constexpr int kFailuresOfAPart = 3;

struct StateName {
  State state;
  const char* key;
  const char* words;
};

constexpr std::array<StateName, 5> kStateNames{
    {{State::kMade, "made", "made"},
     {State::kKept, "kept", "already done"},
     {State::kRefused, "refused", "refused"},
     {State::kFailed, "failed", "failed"},
     {State::kUnfinished, "unfinished", "not finished"}}};

int64_t CountOf(const PhaseReport& phase, State state) {
  return std::ranges::count(phase.items, state, &ItemReport::state);
}

std::string ItemLines(const PhaseReport& phase, const ItemReport& item) {
  std::string text =
      item.state == State::kRefused
          ? fmt::format("  refused {}: {}\n", item.id, item.detail)
          : fmt::format("  {}  ({})\n", Printable((phase.folder / item.output).lexically_normal()),
                        item.detail);
  for (const std::string& warning : item.warnings)
    text += fmt::format("    warning: {}\n", warning);
  return text;
}

std::string CountsLine(const PhaseReport& phase, std::string_view subject) {
  std::vector<std::string> counts;
  for (const StateName& name : kStateNames) {
    const int64_t count = CountOf(phase, name.state);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name.words));
  }
  return fmt::format("{} in {}: {}\n", subject, FormatDuration(phase.seconds),
                     fmt::join(counts, ", "));
}

std::string FailureLines(const PhaseReport& phase, int most = std::numeric_limits<int>::max()) {
  std::string text;
  int count = 0;
  for (const ItemReport& item : phase.items) {
    for (const std::string& cause : item.failures) {
      if (++count > most) continue;
      text += fmt::format("  {} {}: {}\n", item.state == State::kFailed ? "failed" : "incomplete",
                          item.id, cause);
    }
  }
  if (count > most) text += fmt::format("  and {} more in status.json\n", count - most);
  return text;
}

std::string PhaseSummary(const PhaseReport& phase, std::string_view noun) {
  std::string text = CountsLine(phase, Counted(std::ssize(phase.items), noun));
  // Among thousands of items, only those with something to say deserve a line.
  constexpr int kMostPlainLines = 20;
  int plain = 0;
  for (const ItemReport& item : phase.items) {
    if (item.state == State::kFailed || item.state == State::kUnfinished) continue;
    const bool notable = item.state == State::kRefused || !item.warnings.empty();
    if (notable || ++plain <= kMostPlainLines) text += ItemLines(phase, item);
  }
  if (plain > kMostPlainLines) {
    text += fmt::format("  and {} more in {}\n", plain - kMostPlainLines, Printable(phase.folder));
  }
  return text + FailureLines(phase);
}

Json PhaseStatus(const PhaseReport& phase) {
  Json json{{"total", phase.items.size()}};
  for (const StateName& name : kStateNames) json[name.key] = CountOf(phase, name.state);
  json["seconds"] = phase.seconds;
  json["units_run"] = phase.units_run;
  json["failures"] = Json::array();
  for (const ItemReport& item : phase.items) {
    for (const std::string& cause : item.failures)
      json["failures"].push_back({{"id", item.id}, {"cause", cause}});
  }
  return json;
}

Json UnderwayStatus(const JobReport::Underway& underway) {
  Json json = PhaseStatus(underway.phase);
  json["noun"] = underway.noun;
  json["units_running"] = underway.units_running;
  json["share_done"] = underway.share_done;
  json["seconds_left"] = underway.seconds_left ? Json(*underway.seconds_left) : Json();
  return json;
}

Json VenueStatus(const JobReport::Venue& venue) {
  return {{"host", venue.host},
          {"slurm_job", venue.slurm_job.empty() ? Json() : Json(venue.slurm_job)},
          {"ranks", venue.ranks},
          {"threads", venue.threads},
          {"device", venue.device},
          {"lost_ranks", venue.lost_ranks},
          {"started", venue.started},
          {"updated", venue.updated}};
}

}  // namespace

bool JobReport::HasFailures() const {
  const auto failed = [](const PhaseReport& phase) { return !FailureLines(phase).empty(); };
  return !fault.empty() || (films && failed(*films)) || (edits && failed(*edits)) ||
         std::ranges::any_of(parts, [&](const auto& part) { return failed(part.second); });
}

std::string FormatSummary(const JobReport& report) {
  std::string text;
  if (report.films) text += PhaseSummary(*report.films, "film");
  for (const std::string& lack : report.lacks) text += fmt::format("  warning: {}\n", lack);
  if (report.edits) text += PhaseSummary(*report.edits, "edit");
  for (const auto& [name, part] : report.parts) {
    if (!part.items.empty() && (!report.costs.estimate || !FailureLines(part).empty()))
      text += CountsLine(part, name) + FailureLines(part, kFailuresOfAPart);
  }
  text += FormatCosts(report.costs);
  if (!report.fault.empty()) text += report.fault + "\n";
  if (!report.scores.empty()) text += (text.empty() ? "" : "\n") + report.scores;
  if (report.venue.lost_ranks > 0) {
    text += fmt::format("{} of {} died on the way.\n", report.venue.lost_ranks,
                        Counted(report.venue.ranks, "rank"));
  }
  if (report.stop) text += report.stop->text + "\n";
  return text;
}

std::string FormatStatus(const JobReport& report, std::string_view state) {
  Json json{{"state", state}, {"notes", report.notes}};
  json["job"] = VenueStatus(report.venue);
  if (report.stop) json["stop"] = report.stop->text;
  if (report.underway) json["underway"] = UnderwayStatus(*report.underway);
  if (report.films) json["films"] = PhaseStatus(*report.films);
  if (report.edits) json["edits"] = PhaseStatus(*report.edits);
  for (const auto& [name, part] : report.parts) json["parts"][name] = PhaseStatus(part);
  if (!report.fault.empty()) json["fault"] = report.fault;
  AddCostsToStatus(report.costs, json);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cineloom
