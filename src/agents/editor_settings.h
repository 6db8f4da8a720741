#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace cineloom {

struct EditorWishes;

// The values of the editor's flags and job-file keys, by name. Paths are absolute.
using EditorSettings = std::map<std::string, std::string>;

struct EditorSetting {
  std::string_view name;
  // What the help calls its value. Empty for a switch, whose value is a yes or a no.
  std::string_view value_name;
  std::string_view help;
  // Throws Error(kUsage) with what the value must be.
  void (*apply)(const std::string& value, EditorWishes& wishes);
};

std::span<const EditorSetting> AllEditorSettings();

// Overrides what the instruction asked for. Throws Error(kUsage) for an unknown name or a bad
// value.
void ApplySettings(const EditorSettings& settings, EditorWishes& wishes);

}  // namespace cineloom
