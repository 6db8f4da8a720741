#include "cli/toolkit_options.h"

#include "base/environment.h"
#include "base/files.h"
#include "text/strings.h"
#include "weights/wishes.h"

namespace cineloom {
namespace {

std::vector<std::filesystem::path> ReadFolders(const std::string& list) {
  if (IsFolder(list)) return {list};  // Its name may hold a colon.
  std::vector<std::filesystem::path> folders;
  for (const std::string_view folder : Split(list, ':')) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

Option FoldersOption() {
  return {"models", "DIR[:DIR]", "folders of weights, in place of the cache and the hub"};
}

Option NamesOption() {
  return {"model", "NAME[,NAME]", "use these models for their roles; see `cineloom models list`"};
}

}  // namespace

std::vector<Option> ToolkitOptions() {
  return {FoldersOption(), NamesOption(), {"ocr", "", "also read burnt-in and picture subtitles"}};
}

std::vector<Option> PlanningToolkitOptions() {
  return {{"profile", "NAME", "fast plans by keywords, and needs no weights"},
          FoldersOption(),
          NamesOption()};
}

ToolkitRequest ReadToolkitRequest(const CommandLine& line, const std::string& profile) {
  ToolkitRequest request;
  request.profile = AsciiLower(profile);
  request.folders =
      ReadFolders(line.Text("models").value_or(EnvironmentVariable("CINELOOM_MODELS")));
  if (const std::optional<std::string> names = line.Text("model")) {
    for (const std::string_view name : Split(*names, ',')) request.models.emplace_back(Trim(name));
  }
  request.ocr = line.Has("ocr");
  WishesOf(request);  // Throws if a name is unknown.
  return request;
}

}  // namespace cineloom
