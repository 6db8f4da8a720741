#include "cli/editor_options.h"

#include <filesystem>
#include <string>

#include "agents/editor_music.h"
#include "agents/editor_settings.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/job_file.h"
#include "media/sound_file.h"
#include "media/typefaces.h"
#include "pipeline/job_spec.h"

namespace cineloom {
namespace {

void CheckMusicAndFont(const EditorWishes& wishes) {
  const std::string& music = wishes.music.source;
  if (IsFolder(music) && MusicFilesIn(music).empty()) {
    FailUsage(Printable(music) + " holds no music, such as MP3, FLAC, WAV, Ogg or M4A files");
  }
  try {
    if (!music.empty() && !IsFolder(music)) const SoundFile playable(music);
    if (!wishes.dressing.font.empty()) const Typefaces usable(wishes.dressing.font);
  } catch (const Error& error) {
    FailUsage(error.what());
  }
}

}  // namespace

std::vector<Option> EditorOptions() {
  std::vector<Option> options;
  for (const EditorSetting& setting : AllEditorSettings()) {
    options.push_back(
        {std::string(setting.name), std::string(setting.value_name), std::string(setting.help)});
  }
  options.push_back({"preview", "", "render a small, quick draft, which a later run replaces"});
  return options;
}

void ReadEditorOptions(const CommandLine& line, const Job& job, JobSpec& spec) {
  spec.preview = line.Has("preview");
  spec.editor = job.editor;
  for (const EditorSetting& setting : AllEditorSettings()) {
    const std::string name(setting.name);
    if (!line.Has(name)) continue;
    std::string& value = spec.editor[name] = line.Text(name).value_or("");
    if (setting.value_name.empty()) value = "yes";
    if (name != "music" && name != "font") continue;
    if (value.empty()) FailUsage("--" + name + " needs a path");
    value = std::filesystem::absolute(value).lexically_normal();
  }
  EditorWishes wishes;
  ApplySettings(spec.editor, wishes);
  CheckMusicAndFont(wishes);
}

}  // namespace cineloom
