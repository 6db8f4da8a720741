#include "pipeline/edit_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/json_input.h"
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
  const std::string plain = PlainJsonOf(file);
  try {
    return use(Json::parse(plain));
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
  version.change = json.value("change", "");
  version.changes = json.value("changes", version.changes);
  json.at("warnings").get_to(version.plan.warnings);
  for (const Json& message : json.at("messages")) {
    version.plan.history.push_back(MessageFromJson(message));
  }
  if (json.contains("ledger")) version.plan.ledger = LedgerFromJson(json.at("ledger"));
  return version;
}

// The edit may have moved alone, or together with its archives.
fs::path FindArchivesOf(const fs::path& edit, const Json& version) {
  fs::path absolute = version.value("archives", "");
  const fs::path relative = version.value("archives_from_here", "");
  if (relative.empty()) return absolute;
  std::error_code ignored;
  const fs::path beside = fs::weakly_canonical(edit / relative, ignored);
  const auto holds_films = [&](const fs::path& folder) {
    const Json films = version.value(Json::json_pointer("/timeline/films"), Json::object());
    return IsFolder(folder) && std::ranges::all_of(films.items(), [&](const auto& film) {
             return FileExists(ArchivePath(folder, film.key()));
           });
  };
  return holds_films(beside) ? beside : absolute;
}

Json BareResult(const fs::path& folder, std::string_view status, const std::string& instruction,
                const std::optional<std::string>& reason) {
  return {{"id", folder.filename().native()},
          {"status", status},
          {"reason", OrNull(reason)},
          {"instruction", instruction},
          {"changes", Json::array()},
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

fs::path EditFolder::edl(int part) const {
  return path_ / (part == 1 ? "timeline.edl" : fmt::format("timeline-{}.edl", part));
}

std::vector<int> EditFolder::Numbers() const {
  std::vector<int> numbers;
  if (!IsFolder(path_ / kHistory)) return numbers;
  for (const fs::path& file : ListFolder(path_ / kHistory)) {
    const std::string name = file.filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (number > 0 && file == VersionPath(number)) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

int EditFolder::LastNumber() const {
  const std::vector<int> numbers = Numbers();
  return numbers.empty() ? 0 : numbers.back();
}

void EditFolder::Tidy() const {
  RemovePendingFiles(path_);
  RemovePendingFiles(path_ / kHistory);
}

std::optional<EditVersion> EditFolder::LastVersion() const {
  const int number = LastNumber();
  if (number == 0) return std::nullopt;
  return Version(number);
}

EditVersion EditFolder::Version(int number) const {
  return WithJson(VersionPath(number), [&](const Json& json) {
    EditVersion version = VersionFromJson(json);
    version.archives = FindArchivesOf(path_, json);
    return version;
  });
}

std::optional<EditVersion> EditFolder::ChangedByHand(const EditVersion& last) const {
  const std::optional<Timeline> on_disk =
      last.plan.refusal ? std::nullopt : ReadTimeline(last.number);
  if (!on_disk || *on_disk == last.plan.timeline) return std::nullopt;
  EditVersion version = last;
  ++version.number;
  version.author = kUserAuthor;
  version.plan = {*on_disk, std::nullopt, {}, {}};
  version.changes.push_back(version.change = kChangedByHand);
  return version;
}

void EditFolder::Append(EditVersion& version) const {
  version.number = LastNumber() + 1;
  const Plan& plan = version.plan;
  Json messages = Json::array();
  for (const AgentMessage& message : plan.history) messages.push_back(MessageToJson(message));
  const auto whole = [](const fs::path& path) {
    std::error_code ignored;
    return path.empty() ? path : fs::weakly_canonical(fs::absolute(path), ignored);
  };
  const fs::path archives = whole(version.archives);
  WriteJson(VersionPath(version.number),
            {{"format_version", kHistoryFormatVersion},
             {"version", version.number},
             {"instruction", version.instruction},
             {"sources", version.sources},
             {"settings", version.settings},
             {"change", version.change},
             {"changes", version.changes},
             {"author", version.author},
             {"archives", archives.native()},
             {"archives_from_here", archives.lexically_relative(whole(path_)).native()},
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
  json["changes"] = version.changes;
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

void EditFolder::RemoveTimeline() const {
  RemoveTree(timeline());
  RemoveExports();
}

void EditFolder::RemoveExports() const {
  RemoveTree(otio());
  RemoveTree(fcpxml());
  for (int part = 1; part == 1 || FileExists(edl(part)); ++part) RemoveTree(edl(part));
}

void EditFolder::RemoveVideo() const {
  RemoveTree(video());
  RemoveTree(captions());
  RemoveTree(cover());
}

void EditFolder::TakeFilesOf(const EditFolder& other) const {
  RemoveResult();
  RemoveVideo();
  RemoveTimeline();
  std::vector<fs::path> files = ListFolder(other.path());
  std::ranges::stable_partition(files,
                                [](const fs::path& file) { return file.filename() != kResult; });
  for (const fs::path& file : files) fs::rename(file, path_ / file.filename());
}

void RequireEdit(const fs::path& folder) {
  if (EditFolder(folder).Exists()) return;
  throw Error(ErrorKind::kUsage,
              Printable(folder) + (FileExists(folder / kResult)
                                       ? " failed before it had a version; compile it again"
                                       : " is not an edit's folder; give one such as EDITS/ID"));
}

}  // namespace cineloom
