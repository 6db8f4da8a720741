#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "agents/planner.h"

namespace cineloom {

// The author of a version that was revised or changed by hand. Only --replan replaces one.
inline constexpr std::string_view kUserAuthor = "user";
inline constexpr std::string_view kChangedByHand = "timeline.json, changed by hand";

// One entry of an edit's history. It never changes, and the edit's other files follow from the
// last.
struct EditVersion {
  // From 1.
  int number = 0;
  std::string instruction;
  std::vector<std::string> sources;
  // The planner's version, or kUserAuthor.
  std::string author;
  // The key of the archives that were searched.
  std::string corpus;
  Plan plan;
  // Of the language model's replies that the plan rests on.
  double cost_usd = 0;
  // The flags that the edit was planned with. Later versions keep them.
  EditorSettings settings = {};  // NOLINT(readability-redundant-member-init): may be left out.
  // NOLINTBEGIN(readability-redundant-member-init): likewise.
  // The folder of its archives; empty in the histories of older releases.
  std::filesystem::path archives = {};
  // What made it of the version before; empty if it was planned.
  std::string change = {};
  // All that have led from the instruction's plan to its timeline.
  std::vector<std::string> changes = {};
  // NOLINTEND(readability-redundant-member-init)
};

// What result.json says, as far as resuming needs it.
struct EditResult {
  std::string status;
  int version = 0;
  bool rendered = false;
  bool preview = false;
};

// The files of one edit; docs/edits.md gives their formats. Every write is atomic.
class EditFolder {
 public:
  explicit EditFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path timeline() const { return path_ / "timeline.json"; }
  std::filesystem::path video() const { return path_ / "video.mp4"; }
  std::filesystem::path captions() const { return path_ / "video.srt"; }
  std::filesystem::path cover() const { return path_ / "cover.jpg"; }
  std::filesystem::path otio() const { return path_ / "timeline.otio"; }
  std::filesystem::path fcpxml() const { return path_ / "timeline.fcpxml"; }
  // From 1. Only an edit of over 999 events has further parts.
  std::filesystem::path edl(int part) const;

  // Whether the folder has a history.
  bool Exists() const { return LastNumber() > 0; }

  // Removes what a killed job left half written.
  void Tidy() const;

  // Throws Error(kBadInput) if it is damaged, and Error(kNewerFormat).
  std::optional<EditVersion> LastVersion() const;
  EditVersion Version(int number) const;
  // Of its versions, ascending.
  std::vector<int> Numbers() const;

  // The version to follow `last`, if timeline.json has been changed. Nothing is stored.
  std::optional<EditVersion> ChangedByHand(const EditVersion& last) const;

  // Gives `version` the next number, and stores it.
  void Append(EditVersion& version) const;

  // The timeline in timeline.json, unless that is missing or was written for another version.
  std::optional<Timeline> ReadTimeline(int version) const;
  void WriteTimeline(const EditVersion& version) const;

  // Empty if it is missing or unreadable.
  EditResult ReadResult() const;
  void WriteResult(const EditVersion& version, bool rendered, bool preview = false) const;
  void WriteFailure(const std::string& instruction, const std::string& reason,
                    double cost_usd = 0) const;

  void RemoveResult() const;
  // With its exports.
  void RemoveTimeline() const;
  void RemoveExports() const;
  void RemoveVideo() const;

  // Replaces all but the history by the files of `other`, which is on the same file system.
  void TakeFilesOf(const EditFolder& other) const;

 private:
  int LastNumber() const;
  std::filesystem::path VersionPath(int number) const;

  std::filesystem::path path_;
};

// Throws Error(kUsage) unless the folder is an edit's, and has a version.
void RequireEdit(const std::filesystem::path& folder);

}  // namespace cineloom
