#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string StateOf(const KnownModel& known, const Finding& finding) {
  if (finding.model) return finding.verified ? "verified" : "present";
  if (!finding.faults.empty()) return "damaged";
  return known.OnHub() ? "not fetched" : "absent";
}

Json Describe(const KnownModel& known, const Finding& finding) {
  const WeightFile& file = known.files.front();
  int64_t bytes = 0;
  for (const WeightFile& each : known.files) bytes += each.size;
  return {{"role", known.role},
          {"name", known.name()},
          {"licence", known.licence},
          {"state", StateOf(known, finding)},
          {"file", file.name},
          {"hub", known.OnHub() ? Json(file.repo + "/" + file.hub_path) : Json()},
          {"bytes", known.OnHub() ? Json(bytes) : Json()},
          {"path", finding.model ? Json(Printable(finding.model->path())) : Json()},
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

void Print(const std::vector<const KnownModel*>& known_models, const Shelf& shelf, bool as_json) {
  Json models = Json::array();
  for (const KnownModel* known : known_models) {
    models.push_back(Describe(*known, shelf.Find(*known)));
  }
  if (as_json) {
    std::cout << Json({{"models", models}}).dump(2) << "\n";
  } else if (models.empty()) {
    std::cout << "no weights\n";
  } else {
    std::cout << FormatTable(models);
  }
}

int List(ToolkitRequest request, bool as_json) {
  // The best profile can use every model.
  if (request.profile.empty()) request.profile = Profiles().back().name;
  const Shelf shelf(request.folders);
  shelf.CheckFolders();
  std::vector<const KnownModel*> models;
  for (const Wish& wish : WishesOf(request)) {
    models.insert(models.end(), wish.models.begin(), wish.models.end());
  }
  Print(models, shelf, as_json);
  return kExitDone;
}

int Fetch(const ToolkitRequest& request, bool as_json) {
  CatchStopSignals();
  const Toolkit toolkit = FetchToolkit(request);
  std::vector<const KnownModel*> models;
  for (const ModelRole& role : ModelRoles()) {
    if (const Model* model = ModelFor(toolkit, role.name)) {
      models.push_back(&ModelNamed(model->name()));
    }
  }
  Print(models, Shelf(request.folders), as_json);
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
  if (action == "list") return List(request, line.Has("json"));
  if (action == "fetch") return Fetch(request, line.Has("json"));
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
           {"json", "", "print JSON"}},
          RunModels};
}

}  // namespace cineloom
