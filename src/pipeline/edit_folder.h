#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "agents/planner.h"

namespace cineloom {

// One entry of an edit's history. It never changes, and the edit's other files follow from the
// last.
struct EditVersion {
  // From 1.
  int number = 0;
  std::string instruction;
  std::vector<std::string> sources;
  // The planner's version, or "user" for a timeline.json that was changed by hand.
  std::string author;
  // The key of the archives that were searched.
  std::string corpus;
  Plan plan;
  // Of the language model's replies that the plan rests on.
  double cost_usd = 0;
  // The flags that the edit was planned with. Later versions keep them.
  EditorSettings settings = {};  // NOLINT(readability-redundant-member-init): may be left out.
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

  // Whether the folder has a history.
  bool Exists() const { return LastNumber() > 0; }

  // Removes what a killed job left half written.
  void Tidy() const;

  // Throws Error(kBadInput) if it is damaged, and Error(kNewerFormat).
  std::optional<EditVersion> LastVersion() const;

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
  void RemoveTimeline() const;
  void RemoveVideo() const;

 private:
  int LastNumber() const;
  std::filesystem::path VersionPath(int number) const;

  std::filesystem::path path_;
};

}  // namespace cineloom
