#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/time.h"
#include "cli/command.h"
#include "cli/films_option.h"
#include "cluster/placement.h"
#include "pipeline/costs.h"
#include "pipeline/verify.h"
#include "search/corpus_update.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Verified = std::vector<VerifiedArchive>;

int64_t CountWithStatus(const Verified& archives, std::string_view status) {
  return std::ranges::count(archives, status, &VerifiedArchive::Status);
}

std::string VerifiedAsJson(const Verified& archives, const std::vector<std::string>& index) {
  Json films = Json::array();
  for (const VerifiedArchive& archive : archives) {
    Json faults = Json::array();
    for (const ArchiveFault& fault : archive.faults) {
      faults.push_back({{"kind", fault.kind},
                        {"severity", fault.is_error ? "error" : "warning"},
                        {"text", fault.text}});
    }
    films.push_back({{"id", archive.id},
                     {"status", archive.Status()},
                     {"bytes", archive.bytes},
                     {"duration", archive.seconds},
                     {"path", archive.film.empty() ? Json() : Json(Printable(archive.film))},
                     {"layers", archive.layers},
                     {"findings", faults}});
  }
  const Json json{{"total", archives.size()},
                  {"ok", CountWithStatus(archives, "ok")},
                  {"warning", CountWithStatus(archives, "warning")},
                  {"error", CountWithStatus(archives, "error")},
                  {"films", films},
                  {"index", index}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

// Every error, last so that it stays in view; but only the first warnings of each kind.
std::string VerifiedAsText(const Verified& archives, const std::vector<std::string>& index) {
  constexpr int kMostOfAKind = 20;
  std::string warnings;
  std::string errors;
  std::map<std::string, int> counts;
  double bytes = 0;
  double seconds = 0;
  for (const VerifiedArchive& archive : archives) {
    bytes += static_cast<double>(archive.bytes);
    seconds += archive.seconds;
    for (const ArchiveFault& fault : archive.faults) {
      if (fault.is_error) {
        errors += fmt::format("{}: error: {}\n", archive.id, fault.text);
      } else if (++counts[fault.kind] <= kMostOfAKind) {
        warnings += fmt::format("{}: warning: {}\n", archive.id, fault.text);
      }
    }
  }
  for (const auto& [kind, count] : counts) {
    if (count <= kMostOfAKind) continue;
    warnings +=
        fmt::format("and {} more of the kind {}, which --json lists\n", count - kMostOfAKind, kind);
  }
  for (const std::string& fault : index) warnings += "corpus index: warning: " + fault + "\n";
  return warnings + errors +
         fmt::format("{} ({}, {} of film): {} ok, {} with warnings, {} with errors\n",
                     Counted(std::ssize(archives), "archive"), FormatBytes(bytes),
                     FormatDuration(seconds), CountWithStatus(archives, "ok"),
                     CountWithStatus(archives, "warning"), CountWithStatus(archives, "error"));
}

int VerifyCorpus(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const Placement placement = FindPlacement();
  if (placement.rank != 0) return kExitDone;
  CatchStopSignals();
  const Verified archives =
      VerifyArchives(line.Operand("ARCHIVES"), ReadFilmFolders(line),
                     line.Count("threads", kMostThreads).value_or(DefaultThreads(placement)));
  const std::vector<std::string> index = VerifyCorpusIndex(line.Operand("ARCHIVES"));
  std::cout << (line.Has("json") ? VerifiedAsJson(archives, index)
                                 : VerifiedAsText(archives, index));
  const bool fails =
      CountWithStatus(archives, "error") > 0 ||
      (line.Has("strict") && (CountWithStatus(archives, "warning") > 0 || !index.empty()));
  return fails ? kExitSomeFailed : kExitDone;
}

}  // namespace

Command VerifyCommand() {
  return {"verify",
          "ARCHIVES [--json]",
          "check archives for damage, weak layers, and moved or changed films",
          {{"json", "", "print every film and finding as JSON"},
           {"strict", "", "exit with 1 for warnings too"},
           FilmsOption(),
           {"threads", "N", "archives to read at once (default: the cores)"}},
          VerifyCorpus};
}

}  // namespace cineloom
