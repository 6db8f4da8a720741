#include "pipeline/job_status.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"
#include "llm/treasury.h"
#include "pipeline/output_folder.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kMostFailuresShown = 20;

// Earlier releases wrote no time.
double UpdatedAt(const Json& status) {
  return status.value("job", Json::object()).value("updated", 0.0);
}

std::string StateLine(const Json& status) {
  const std::string state = status.value("state", "");
  const Json job = status.value("job", Json::object());
  const std::string ago =
      job.empty() ? "" : " " + FormatDuration(SecondsSince1970() - UpdatedAt(status)) + " ago";
  if (state == "starting") return "Starting: a job holds the folder, and is making its checks.";
  if (state == "queued") return "Submitted: Slurm has yet to run it, or the rest of it.";
  if (state == "abandoned") return "Not finished: Slurm has ended it. Submit it again to go on.";
  if (state == "done") return fmt::format("Done{}.", ago);
  if (state == "died") {
    return fmt::format("Died{}, without a last word. Run the same command to go on.", ago);
  }
  if (state != "running")
    return fmt::format("Stopped{} ({}). {}", ago, state, status.value("stop", ""));
  return fmt::format("Running for {}.",
                     FormatDuration(SecondsSince1970() - job.value("started", SecondsSince1970())));
}

std::string VenueLine(const Json& job) {
  if (job.empty()) return "";
  std::string text = fmt::format("  {} of {}, led from {}", Counted(job.value("ranks", 1), "rank"),
                                 Counted(job.value("threads", 1), "thread"), job.value("host", ""));
  if (job.value("slurm_job", Json()).is_string())
    text += ", as Slurm job " + job.value("slurm_job", "");
  if (const int lost = job.value("lost_ranks", 0); lost > 0) text += fmt::format("; {} lost", lost);
  return text + "\n";
}

std::string PhaseLines(const std::string& name, const Json& phase) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kCounts{{{"made", "made"},
                                                                        {"kept", "already done"},
                                                                        {"refused", "refused"},
                                                                        {"failed", "failed"},
                                                                        {"unfinished", "to do"}}};
  std::vector<std::string> counts;
  for (const auto& [key, words] : kCounts) {
    if (const int count = phase.value(key, 0); count > 0)
      counts.push_back(fmt::format("{} {}", count, words));
  }
  std::string text = fmt::format("{}: {}\n", name, fmt::join(counts, ", "));
  const Json units = phase.value("units_run", Json::object());
  std::vector<std::string> stages;
  for (const auto& [stage, count] : units.items())
    stages.push_back(fmt::format("{} {}", count.get<int>(), stage));
  if (!stages.empty()) text += fmt::format("  units done: {}\n", fmt::join(stages, ", "));
  int failures = 0;
  for (const Json& failure : phase.value("failures", Json::array())) {
    if (++failures > kMostFailuresShown) continue;
    text += fmt::format("  failed {}: {}\n", failure.value("id", ""),
                        OneLine(failure.value("cause", "")));
  }
  if (failures > kMostFailuresShown)
    text += fmt::format("  and {} more, which --json lists\n", failures - kMostFailuresShown);
  return text;
}

std::string UnderwayLines(const Json& phase, bool lives) {
  std::string text =
      PhaseLines(Counted(phase.value("total", 0), phase.value("noun", "item")), phase);
  text += fmt::format("  {:.0f}% of this run's work; {} {}running",
                      std::floor(100 * phase.value("share_done", 0.0)),
                      Counted(phase.value("units_running", 0), "unit"), lives ? "" : "left ");
  if (const Json left = phase.value("seconds_left", Json()); left.is_number())
    text += fmt::format("; about {} to go", FormatDuration(left.get<double>()));
  return text + "\n";
}

std::string SpendingLine(const Json& status) {
  const Json cost = status.value("cost", Json::object());
  const Json budget = cost.value("budget_usd", Json());
  if (cost.value("calls", 0) == 0 && !budget.is_number()) return "";
  return fmt::format("Spent US${:.4f}{} on {}.\n", cost.value("usd", 0.0),
                     budget.is_number() ? fmt::format(" of US${:g}", budget.get<double>()) : "",
                     Counted(cost.value("calls", int64_t{0}), "call"));
}

// A job that died has spent more than it last wrote.
void AddJournals(const std::vector<fs::path>& folders, Json& status) {
  int64_t calls = 0;
  double usd = 0;
  for (const fs::path& folder : folders) {
    for (const auto& [item, usage] : Treasury(folder / "spending.jsonl", std::nullopt).Spent()) {
      calls += usage.calls();
      usd += usage.usd();
    }
  }
  if (calls <= status.value("cost", Json::object()).value("calls", 0)) return;
  status["cost"]["calls"] = calls;
  status["cost"]["usd"] = usd;
}

}  // namespace

double SecondsSince1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Json ReadStatusFile(const fs::path& folder) {
  const fs::path path = folder / "status.json";
  if (!FileExists(path)) return {};
  Json status = Json::parse(ReadFile(path), nullptr, /*allow_exceptions=*/false);
  if (status.is_object() && status.contains("state")) return status;
  throw Error(ErrorKind::kBadInput, Printable(path) + " is damaged; the next run writes it anew");
}

Json ReadJobStatus(const std::vector<fs::path>& folders) {
  Json latest;
  for (const fs::path& folder : folders) {
    // Asked on both sides, as a job may end or begin meanwhile.
    const bool was_held = IsHeldByAJob(folder);
    Json status = ReadStatusFile(folder);
    const bool running = status.is_object() && status.value("state", "") == "running";
    if (running && !was_held && !IsHeldByAJob(folder)) status["state"] = "died";
    if (status.is_null() && was_held) status = {{"state", "starting"}};
    if (status.is_null() || (!latest.is_null() && UpdatedAt(status) < UpdatedAt(latest))) continue;
    latest = std::move(status);
    latest["folder"] = Printable(folder);
  }
  if (!latest.is_null()) AddJournals(folders, latest);
  return latest;
}

std::string FormatJobStatus(const Json& status) {
  std::string text = StateLine(status) + "\n" + VenueLine(status.value("job", Json::object()));
  for (const std::string noun : {"film", "edit"}) {
    if (const auto phase = status.find(noun + "s"); phase != status.end())
      text += PhaseLines(Counted(phase->value("total", 0), noun), *phase);
  }
  const Json parts = status.value("parts", Json::object());
  for (const auto& [name, phase] : parts.items()) text += PhaseLines(name, phase);
  if (status.contains("underway"))
    text += UnderwayLines(status.at("underway"), status.value("state", "") == "running");
  if (status.contains("fault")) text += status.value("fault", "") + "\n";
  return text + SpendingLine(status);
}

}  // namespace cineloom
