#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "base/exit_code.h"
#include "cli/command.h"
#include "pipeline/edit_folder.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

Json VersionForUsers(const EditVersion& version) {
  const Plan& plan = version.plan;
  Json messages = Json::array();
  for (const AgentMessage& message : plan.history) messages.push_back(MessageToJson(message));
  std::string change = version.change;
  if (change.empty() && version.author == kUserAuthor) change = kChangedByHand;
  return {{"version", version.number},
          {"instruction", version.instruction},
          {"change", change.empty() ? Json() : Json(change)},
          {"author", version.author},
          {"status", plan.refusal ? "refused" : "compiled"},
          {"reason", plan.refusal ? Json(*plan.refusal) : Json()},
          {"duration", plan.timeline.Seconds()},
          {"clips", plan.timeline.clips.size()},
          {"cost_usd", version.cost_usd},
          {"warnings", plan.warnings},
          {"messages", messages}};
}

std::string FormatVersion(const Json& version, bool current) {
  const auto line = [](const Json& text) { return OneLine(text.get<std::string>()); };
  std::string text = fmt::format(
      "Version {}{}: {}\n  {}\n", version["version"].get<int>(), current ? " (current)" : "",
      line(version[version["change"].is_null() ? "instruction" : "change"]),
      version["reason"].is_null() ? fmt::format("{:.1f} s, {}", version["duration"].get<double>(),
                                                Counted(version["clips"], "clip"))
                                  : "refused: " + line(version["reason"]));
  for (const Json& warning : version["warnings"])
    text += fmt::format("  warning: {}\n", line(warning));
  for (const Json& message : version["messages"]) {
    text +=
        fmt::format("    {:<26} {:<10} {}\n", line(message["agent"]) + " > " + line(message["to"]),
                    line(message["kind"]), line(message["text"]));
  }
  return text;
}

int ShowHistory(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const EditFolder folder(line.Operand("EDITS/ID"));
  RequireEdit(folder.path());
  Json versions = Json::array();
  for (const int number : folder.Numbers())
    versions.push_back(VersionForUsers(folder.Version(number)));
  if (line.Has("json")) {
    const Json json{{"id", std::filesystem::canonical(folder.path()).filename().native()},
                    {"versions", versions}};
    std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
    return kExitDone;
  }
  for (const Json& version : versions) {
    const bool current = &version == &versions.back();
    std::cout << FormatVersion(version, current) << (current ? "" : "\n");
  }
  return kExitDone;
}

}  // namespace

Command HistoryCommand() {
  return {"history",
          "EDITS/ID [--json]",
          "show an edit's versions, and what the agents said",
          {{"json", "", "print it as JSON"}},
          ShowHistory};
}

}  // namespace cineloom
