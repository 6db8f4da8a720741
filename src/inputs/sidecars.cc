#include "inputs/sidecars.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/text_file.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr auto kSubtitleExtensions =
    std::to_array<std::string_view>({".srt", ".vtt", ".ass", ".ssa"});
constexpr auto kFilmExtensions = std::to_array<std::string_view>(
    {".3gp", ".asf", ".avi",  ".divx", ".dv",   ".f4v",  ".flv", ".m2ts", ".m2v",
     ".m4v", ".mkv", ".mov",  ".mp4",  ".mpeg", ".mpg",  ".mts", ".mxf",  ".ogm",
     ".ogv", ".rm",  ".rmvb", ".ts",   ".vob",  ".webm", ".wmv", ".y4m"});

// Sorted. Leaves out the "._" files in which macOS keeps attributes.
std::vector<std::string> ListNames(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    std::string name = entry->path().filename();
    if (!name.starts_with("._")) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

std::string_view StemOf(std::string_view name) { return name.substr(0, name.rfind('.')); }

std::string ExtensionOf(std::string_view name) {
  return AsciiLower(name.substr(StemOf(name).size()));
}

// What follows `stem` in `name`, in whatever case, if the name goes on with a new word.
std::optional<std::string_view> TextAfter(std::string_view stem, std::string_view name) {
  if (AsciiLower(name.substr(0, stem.size())) != AsciiLower(stem)) return std::nullopt;
  const std::string_view rest = name.substr(stem.size());
  if (!rest.empty() && rest.find_first_of("._- ([") != 0) return std::nullopt;
  return rest;
}

// Decides which of a folder's names belong to one film.
class Owner {
 public:
  Owner(const fs::path& film, const std::vector<std::string>& names)
      : name_(film.filename()), stem_(film.stem()) {
    for (const std::string& name : names) {
      if (name == name_ || std::ranges::count(kFilmExtensions, ExtensionOf(name)) == 0) continue;
      const std::string_view stem = StemOf(name);
      alone_ &= stem == stem_ || AsciiLower(stem).ends_with("sample");
      if (stem != stem_ && TextAfter(stem_, stem)) rivals_.emplace_back(stem);
    }
  }

  // No other film is in the folder.
  bool alone() const { return alone_; }

  // What follows the film's name, if `name` starts with it and fits no other film better.
  std::optional<std::string_view> Claim(std::string_view name) const {
    const std::optional<std::string_view> rest = TextAfter(stem_, name);
    const auto fits_better = [&](const std::string& rival) {
      return rival.size() > stem_.size() ? TextAfter(rival, name).has_value()
                                         : name.starts_with(rival);
    };
    if (!rest || std::ranges::any_of(rivals_, fits_better)) return std::nullopt;
    return TextAfter(name_, name).value_or(*rest);
  }

 private:
  std::string name_;
  std::string stem_;
  std::vector<std::string> rivals_;
  bool alone_ = true;
};

// Adds the subtitles in `folder` / `inner`. With `bare`, a name of tags alone will do, as in
// "Subs/2_English.srt".
void AddSubtitles(const fs::path& folder, const fs::path& inner,
                  const std::vector<std::string>& names, const Owner& owner, bool bare,
                  Sidecars& sidecars) {
  for (const std::string& name : names) {
    if (std::ranges::count(kSubtitleExtensions, ExtensionOf(name)) == 0) continue;
    std::string_view stem = StemOf(name);
    const std::optional<std::string_view> rest = owner.Claim(stem);
    if (!rest && !bare) continue;
    TakeDigits(stem);
    SidecarTags tags = ParseSidecarTags(rest.value_or(stem));
    // "Alien - Covenant.srt" is for another film, even if that is not here.
    if (tags.unknown && !(rest && rest->starts_with('.'))) continue;
    sidecars.subtitles.push_back({folder / inner / name, Printable(inner / name), std::move(tags)});
  }
}

void AddSubtitleFolder(const fs::path& folder, const fs::path& subs, const Owner& owner,
                       Sidecars& sidecars) {
  const std::vector<std::string> names = ListNames(folder / subs);
  AddSubtitles(folder, subs, names, owner, /*bare=*/owner.alone(), sidecars);
  for (const std::string& name : names) {
    if (owner.Claim(name) != "") continue;
    AddSubtitles(folder, subs / name, ListNames(folder / subs / name), owner, /*bare=*/true,
                 sidecars);
  }
}

}  // namespace

std::string ContentKey(const fs::path& path) {
  try {
    return HashBytes(ReadFile(path, kMaxTextFileBytes));
  } catch (const Error&) {
    // Whoever reads the file reports the cause.
    return "unreadable";
  }
}

Sidecars FindSidecars(const fs::path& film, const std::vector<fs::path>& more_folders) {
  const fs::path folder = film.parent_path();
  const std::vector<std::string> names = ListNames(folder);
  const Owner owner(film, names);
  Sidecars sidecars;
  AddSubtitles(folder, {}, names, owner, /*bare=*/false, sidecars);
  for (const std::string& name : names) {
    const std::string lower = AsciiLower(name);
    if (lower == "subs" || lower == "sub" || lower == "subtitles" || lower == "字幕") {
      AddSubtitleFolder(folder, name, owner, sidecars);
    } else if (lower == "cast.json" ? sidecars.cast.empty()
                                    : AsciiLower(owner.Claim(name).value_or("")) == ".cast.json") {
      sidecars.cast = folder / name;
    }
  }
  for (const fs::path& other : more_folders) {
    if (std::error_code ignored; !fs::equivalent(other, folder, ignored))
      AddSubtitles(other, {}, ListNames(other), owner, /*bare=*/false, sidecars);
  }
  std::ranges::stable_sort(sidecars.subtitles, {}, &SubtitleSidecar::name);
  return sidecars;
}

std::string SidecarsKey(const Sidecars& sidecars) {
  KeyBuilder key;
  for (const SubtitleSidecar& sidecar : sidecars.subtitles) {
    key.Add(sidecar.name).Add(ContentKey(sidecar.path));
  }
  if (!sidecars.cast.empty())
    key.Add(sidecars.cast.filename().native()).Add(ContentKey(sidecars.cast));
  return key.Finish();
}

}  // namespace cineloom
