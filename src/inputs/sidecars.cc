#include "inputs/sidecars.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "inputs/file_state.h"
#include "text/scan.h"
#include "text/spellings.h"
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
  for (const std::string& spelling : UnicodeSpellings(stem)) {
    if (AsciiLower(name.substr(0, spelling.size())) != AsciiLower(spelling)) continue;
    const std::string_view rest = name.substr(spelling.size());
    if (rest.empty() || rest.find_first_of("._- ([") == 0) return rest;
  }
  return std::nullopt;
}

bool IsFilmName(std::string_view name) {
  return std::ranges::count(kFilmExtensions, ExtensionOf(name)) > 0;
}

bool IsSubtitleFolderName(std::string_view lower) {
  return lower == "subs" || lower == "sub" || lower == "subtitles" || lower == "字幕";
}

// A folder's names, arranged so that each of thousands of films looks only at its own.
class Listing {
 public:
  explicit Listing(const fs::path& folder) : names_(ListNames(folder)) {
    for (const std::string& name : names_) {
      std::string lower = AsciiLower(name);
      if (lower == "cast.json" || IsSubtitleFolderName(lower)) shared_.push_back(name);
      if (IsFilmName(name) && !StemOf(lower).ends_with("sample") && film_stems_.size() < 2)
        film_stems_.emplace(StemOf(name));
      by_lower_.emplace(std::move(lower), name);
    }
  }

  // The folder is read again only when it has changed.
  static std::shared_ptr<const Listing> Of(const fs::path& folder) {
    constexpr size_t kMostKept = 256;
    static std::mutex mutex;
    static std::map<fs::path, std::pair<std::string, std::shared_ptr<const Listing>>> kept;
    const FileState state = StateOfFile(folder.empty() ? "." : folder);
    if (!state.settled) return std::make_shared<const Listing>(folder);
    const std::scoped_lock lock(mutex);
    if (kept.size() >= kMostKept) kept.clear();
    auto& [key, listing] = kept[folder];
    if (key != state.key) listing = std::make_shared<const Listing>(folder);
    key = state.key;
    return listing;
  }

  const std::vector<std::string>& names() const { return names_; }

  // Those that start with `stem` in whatever case, and those that all films share. Sorted.
  std::vector<std::string> NamesFor(std::string_view stem) const {
    std::set<std::string> names(shared_.begin(), shared_.end());
    for (const std::string& spelling : UnicodeSpellings(stem)) {
      const std::string start = AsciiLower(spelling);
      for (auto at = by_lower_.lower_bound(start);
           at != by_lower_.end() && at->first.starts_with(start); ++at) {
        names.insert(at->second);
      }
    }
    return {names.begin(), names.end()};
  }

  bool HasNoFilmBut(const std::string& stem) const {
    return film_stems_.size() == film_stems_.count(stem);
  }

 private:
  std::vector<std::string> names_;
  std::multimap<std::string, std::string> by_lower_;
  std::vector<std::string> shared_;
  // Two are enough to know that no film is alone.
  std::set<std::string> film_stems_;
};

// Decides which of a folder's names belong to one film.
class Owner {
 public:
  Owner(const fs::path& film, const Listing& listing)
      : name_(film.filename()), stem_(film.stem()), alone_(listing.HasNoFilmBut(stem_)) {
    for (const std::string& name : listing.NamesFor(stem_)) {
      if (name == name_ || !IsFilmName(name)) continue;
      const std::string_view stem = StemOf(name);
      if (stem != stem_ && TextAfter(stem_, stem)) rivals_.emplace_back(stem);
    }
  }

  const std::string& stem() const { return stem_; }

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
  bool alone_;
};

// As libav names it.
fs::path VobSubOf(fs::path index) {
  return index.replace_extension(index.extension() == ".IDX" ? ".SUB" : ".sub");
}

// Adds the subtitles in `folder` / `inner`. With `bare`, a name of tags alone will do, as in
// "Subs/2_English.srt".
void AddSubtitles(const fs::path& folder, const fs::path& inner,
                  const std::vector<std::string>& names, const Owner& owner, bool bare,
                  Sidecars& sidecars) {
  for (const std::string& name : names) {
    const std::string extension = ExtensionOf(name);
    const bool pictures =
        extension == ".sup" || (extension == ".idx" && FileExists(VobSubOf(folder / inner / name)));
    if (!pictures && std::ranges::count(kSubtitleExtensions, extension) == 0) continue;
    std::string_view stem = StemOf(name);
    const std::optional<std::string_view> rest = owner.Claim(stem);
    if (!rest && !bare) continue;
    TakeDigits(stem);
    SidecarTags tags = ParseSidecarTags(rest.value_or(stem));
    // "Alien - Covenant.srt" is for another film, even if that is not here.
    if (tags.unknown && !(rest && rest->starts_with('.'))) continue;
    if (pictures && tags.descriptions) continue;
    (pictures ? sidecars.picture_subtitles : sidecars.subtitles)
        .push_back({folder / inner / name, Printable(inner / name), std::move(tags)});
  }
}

void AddSubtitleFolder(const fs::path& folder, const fs::path& subs, const Owner& owner,
                       Sidecars& sidecars) {
  const auto listing = Listing::Of(folder / subs);
  const std::vector<std::string> names =
      owner.alone() ? listing->names() : listing->NamesFor(owner.stem());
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

std::string PictureSubtitlesKey(const fs::path& path) {
  try {
    if (AsciiLower(path.extension().native()) == ".sup") return FingerprintFile(path);
    return ContentKey(path) + FingerprintFile(VobSubOf(path));
  } catch (const Error&) {
    return "unreadable";
  }
}

Sidecars FindSidecars(const fs::path& film, const std::vector<fs::path>& more_folders) {
  const fs::path folder = film.parent_path();
  const auto listing = Listing::Of(folder);
  const Owner owner(film, *listing);
  const std::vector<std::string> names = listing->NamesFor(owner.stem());
  Sidecars sidecars;
  AddSubtitles(folder, {}, names, owner, /*bare=*/false, sidecars);
  for (const std::string& name : names) {
    const std::string lower = AsciiLower(name);
    if (IsSubtitleFolderName(lower)) {
      AddSubtitleFolder(folder, name, owner, sidecars);
    } else if (lower == "cast.json" ? sidecars.cast.empty()
                                    : AsciiLower(owner.Claim(name).value_or("")) == ".cast.json") {
      sidecars.cast = folder / name;
    }
  }
  for (const fs::path& other : more_folders) {
    if (std::error_code ignored; fs::equivalent(other, folder, ignored)) continue;
    AddSubtitles(other, {}, Listing::Of(other)->NamesFor(owner.stem()), owner, /*bare=*/false,
                 sidecars);
  }
  std::ranges::stable_sort(sidecars.subtitles, {}, &SubtitleSidecar::name);
  std::ranges::stable_sort(sidecars.picture_subtitles, {}, &SubtitleSidecar::name);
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
