#include "pipeline/edit_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "text/text_file.h"
#include "timeline/timeline_json.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Raise it only when an older release would misread the file, and keep reading the older versions.
constexpr int kHistoryFormatVersion = 1;

constexpr std::string_view kHistory = "history";
constexpr std::string_view kResult = "result.json";

void WriteJson(const fs::path& path, const Json& json) {
  MakeFolders(path.parent_path());
  PublishFile(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

// Gives the file's JSON to `use`, and names the file in whatever goes wrong.
template <typename Use>
auto WithJson(const fs::path& path, const Use& use) {
  const TextFile file(path, ErrorKind::kBadInput);
  try {
    return use(Json::parse(file.text()));
  } catch (const Json::exception& error) {
    const std::string_view text = error.what();
    file.Fail(0, text.substr(text.find(' ') + 1));  // Without the library's own code for it.
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", file.name(), error.what()));
  }
}

Json OrNull(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

EditVersion VersionFromJson(const Json& json) {
  if (const int format = json.at("format_version"); format > kHistoryFormatVersion) {
    throw NewerFormatError("it", format, kHistoryFormatVersion);
  }
  EditVersion version{json.at("version"), json.at("instruction"), json.at("sources"),
                      json.at("author"),  json.at("corpus"),      {}};
  if (json.at("refusal").is_null()) {
    version.plan.timeline = TimelineFromJson(json.at("timeline"));
  } else {
    version.plan.refusal = json.at("refusal");
  }
  version.cost_usd = json.value("cost_usd", 0.0);
  version.settings = json.value("settings", EditorSettings());
  json.at("warnings").get_to(version.plan.warnings);
  for (const Json& message : json.at("messages")) {
    version.plan.history.push_back(MessageFromJson(message));
  }
  if (json.contains("ledger")) version.plan.ledger = LedgerFromJson(json.at("ledger"));
  return version;
}

Json BareResult(const fs::path& folder, std::string_view status, const std::string& instruction,
                const std::optional<std::string>& reason) {
  return {{"id", folder.filename().native()},
          {"status", status},
          {"reason", OrNull(reason)},
          {"instruction", instruction},
          {"version", nullptr},
          {"video", nullptr},
          {"preview", false},
          {"duration", 0.0},
          {"cost_usd", 0.0},
          {"warnings", Json::array()},
          {"ledger", Json::array()},
          {"clips", Json::array()}};
}

}  // namespace

fs::path EditFolder::VersionPath(int number) const {
  return path_ / kHistory / fmt::format("{:04}.json", number);
}

int EditFolder::LastNumber() const {
  if (!IsFolder(path_ / kHistory)) return 0;
  int last = 0;
  for (const fs::path& file : ListFolder(path_ / kHistory)) {
    const std::string name = file.filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (file == VersionPath(number)) last = std::max(last, number);
  }
  return last;
}

void EditFolder::Tidy() const {
  RemovePendingFiles(path_);
  RemovePendingFiles(path_ / kHistory);
}

std::optional<EditVersion> EditFolder::LastVersion() const {
  const int number = LastNumber();
  if (number == 0) return std::nullopt;
  return WithJson(VersionPath(number), VersionFromJson);
}

void EditFolder::Append(EditVersion& version) const {
  version.number = LastNumber() + 1;
  const Plan& plan = version.plan;
  Json messages = Json::array();
  for (const AgentMessage& message : plan.history) messages.push_back(MessageToJson(message));
  WriteJson(VersionPath(version.number),
            {{"format_version", kHistoryFormatVersion},
             {"version", version.number},
             {"instruction", version.instruction},
             {"sources", version.sources},
             {"settings", version.settings},
             {"author", version.author},
             {"corpus", version.corpus},
             {"cost_usd", version.cost_usd},
             {"refusal", OrNull(plan.refusal)},
             {"warnings", plan.warnings},
             {"messages", messages},
             {"ledger", LedgerToJson(plan.ledger)},
             {"timeline", plan.refusal ? Json() : TimelineToJson(plan.timeline)}});
}

std::optional<Timeline> EditFolder::ReadTimeline(int version) const {
  if (!FileExists(timeline())) return std::nullopt;
  return WithJson(timeline(), [&](const Json& json) -> std::optional<Timeline> {
    if (json.value("version", version) != version) return std::nullopt;
    return TimelineFromJson(json);
  });
}

void EditFolder::WriteTimeline(const EditVersion& version) const {
  Json json{{"format_version", nullptr}, {"version", version.number}};
  json.update(TimelineToJson(version.plan.timeline));
  WriteJson(timeline(), json);
}

EditResult EditFolder::ReadResult() const {
  try {
    return WithJson(path_ / kResult, [](const Json& json) {
      const Json& version = json.at("version");
      return EditResult{json.at("status"), version.is_null() ? 0 : version.get<int>(),
                        !json.at("video").is_null(), json.value("preview", false)};
    });
  } catch (const Error&) {
    return {};
  }
}

void EditFolder::WriteResult(const EditVersion& version, bool rendered, bool preview) const {
  const Plan& plan = version.plan;
  Json json =
      BareResult(path_, plan.refusal ? "refused" : "compiled", version.instruction, plan.refusal);
  json["version"] = version.number;
  if (rendered) json["video"] = video().filename().native();
  json["preview"] = preview;
  json["duration"] = plan.timeline.Seconds();
  json["cost_usd"] = version.cost_usd;
  json["warnings"] = plan.warnings;
  json["ledger"] = LedgerToJson(plan.ledger);
  for (const Clip& clip : plan.timeline.clips) {
    json["clips"].push_back({{"film", clip.film},
                             {"shot", clip.shot},
                             {"start", clip.start.Seconds()},
                             {"end", clip.end.Seconds()},
                             {"stage", clip.stage},
                             {"evidence", clip.evidence}});
  }
  WriteJson(path_ / kResult, json);
}

void EditFolder::WriteFailure(const std::string& instruction, const std::string& reason,
                              double cost_usd) const {
  Json json = BareResult(path_, "failed", instruction, reason);
  json["cost_usd"] = cost_usd;
  WriteJson(path_ / kResult, json);
}

void EditFolder::RemoveResult() const { RemoveTree(path_ / kResult); }

void EditFolder::RemoveTimeline() const { RemoveTree(timeline()); }

void EditFolder::RemoveVideo() const {
  RemoveTree(video());
  RemoveTree(captions());
  RemoveTree(cover());
}

}  // namespace cineloom
