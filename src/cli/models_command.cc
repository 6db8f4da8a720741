#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "cli/command.h"
#include "cli/toolkit_options.h"
#include "text/utf8.h"
#include "weights/shelf.h"
#include "weights/wishes.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

enum class Format { kTable, kJson, kPaths };

std::string StateOf(const KnownModel& known, const Finding& finding) {
  if (finding.model) return finding.verified ? "verified" : "present";
  if (!finding.faults.empty()) return "damaged";
  return known.OnHub() ? "not fetched" : "absent";
}

Json ModelToJson(const KnownModel& known, const Finding& finding) {
  const WeightFile& file = known.files.front();
  int64_t bytes = 0;
  for (const WeightFile& each : known.files) bytes += each.size;
  const bool has_companion = finding.model && known.files.size() > 1;
  return {
      {"role", known.role},
      {"name", known.name()},
      {"licence", known.licence},
      {"state", StateOf(known, finding)},
      {"file", file.name},
      {"hub", known.OnHub() ? Json(file.repo + "/" + file.hub_path) : Json()},
      {"bytes", known.OnHub() ? Json(bytes) : Json()},
      {"path", finding.model ? Json(Printable(finding.model->path())) : Json()},
      {"companion_path", has_companion ? Json(Printable(finding.model->companion_path())) : Json()},
      {"digest", finding.model ? Json(finding.model->digest()) : Json()},
      {"faults", finding.faults}};
}

std::string FormatTable(const Json& models) {
  constexpr std::string_view kRow = "{:<17} {:<23} {:<11} {:<12} {}\n";
  std::string text = fmt::format(kRow, "role", "model", "licence", "state", "file");
  for (const Json& model : models) {
    const auto field = [&](const char* name) { return model[name].get<std::string>(); };
    std::string file = field(model["path"].is_null() ? "file" : "path");
    if (!model["faults"].empty() && model["path"].is_null()) {
      file = model["faults"].front();
    } else if (!model["bytes"].is_null()) {
      file += fmt::format(" ({:.1f} MB)", model["bytes"].get<double>() / 1e6);
    }
    text += fmt::format(kRow, field("role"), field("name"), field("licence"), field("state"), file);
  }
  return text;
}

void PrintPaths(const std::vector<const KnownModel*>& known_models, const Shelf& shelf) {
  for (const KnownModel* known : known_models) {
    const std::optional<Model> model = shelf.Find(*known).model;
    if (!model) continue;
    std::cout << model->path() << "\n";
    if (!model->companion_path().empty()) std::cout << model->companion_path() << "\n";
  }
}

void Print(const std::vector<const KnownModel*>& known_models, const Shelf& shelf, Format format) {
  if (format == Format::kPaths) {
    PrintPaths(known_models, shelf);
    return;
  }
  Json models = Json::array();
  for (const KnownModel* known : known_models) {
    models.push_back(ModelToJson(*known, shelf.Find(*known)));
  }
  if (format == Format::kJson) {
    std::cout << Json({{"models", models}}).dump(2) << "\n";
  } else if (models.empty()) {
    std::cout << "no weights\n";
  } else {
    std::cout << FormatTable(models);
  }
}

int List(ToolkitRequest request, Format format) {
  // The best profile can use every model but those for chat, which no profile has.
  const bool all = request.profile.empty();
  if (all) request.profile = Profiles().back().name;
  const Shelf shelf(request.folders);
  shelf.CheckFolders();
  std::vector<const KnownModel*> models;
  for (const Wish& wish : WishesOf(request)) {
    models.insert(models.end(), wish.models.begin(), wish.models.end());
  }
  std::vector<const KnownModel*> unused;
  for (const KnownModel& known : Manifest()) {
    if (all && std::ranges::count(models, known.role, &KnownModel::role) == 0)
      unused.push_back(&known);
  }
  models.insert(models.end(), unused.begin(), unused.end());
  Print(models, shelf, format);
  return kExitDone;
}

int Fetch(const ToolkitRequest& request, Format format) {
  CatchStopSignals();
  const Toolkit toolkit = FetchToolkit(request);
  std::vector<const KnownModel*> models;
  for (const ModelRole& role : ModelRoles()) {
    if (const Model* model = ModelFor(toolkit, role.name)) {
      models.push_back(&ModelNamed(model->name()));
    }
  }
  Print(models, Shelf(request.folders), format);
  std::cout.flush();
  for (const Lack& lack : toolkit.lacks()) {
    std::cerr << fmt::format("cineloom: no weights for {}: {}\n", lack.role(), lack.text());
  }
  return toolkit.lacks().empty() ? kExitDone : kExitSomeFailed;
}

int RunModels(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  if (line.operands().size() != 1) FailUsage("give either list or fetch; see --help");
  const std::string& action = line.operands().front();
  const ToolkitRequest request = ReadToolkitRequest(line, line.Text("profile").value_or(""));
  if (line.Has("json") && line.Has("paths")) FailUsage("give either --json or --paths");
  Format format = line.Has("json") ? Format::kJson : Format::kTable;
  if (line.Has("paths")) format = Format::kPaths;
  if (action == "list") return List(request, format);
  if (action == "fetch") return Fetch(request, format);
  FailUsage("give either list or fetch, not " + QuoteValue(action));
}

}  // namespace

Command ModelsCommand() {
  return {"models",
          "list|fetch [--profile NAME] [--models DIR]",
          "show or fetch the networks' weights",
          {{"profile", "NAME", "fast, standard or full (default: list all, fetch standard)"},
           {"models", "DIR[:DIR]", "look in these folders, and fetch into the first"},
           {"model", "NAME[,NAME]", "these models, in place of the profile's for their roles"},
           {"ocr", "", "also those that read burnt-in subtitles"},
           {"paths", "", "print only the paths of the files that are there, a line each"},
           {"json", "", "print JSON"}},
          RunModels};
}

}  // namespace cineloom
