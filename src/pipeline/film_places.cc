#include "pipeline/film_places.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/files.h"
#include "pipeline/film_search.h"
#include "pipeline/film_stamps.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// As a fingerprint starts.
std::string SizeMarkOf(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{}-", fs::file_size(file, ignored));
}

// A process walks the folders once, however many films it seeks.
std::vector<fs::path> FilesOfSize(const std::string& fingerprint, const FilmFolders& folders) {
  static std::mutex mutex;
  static std::map<FilmFolders, std::map<std::string, std::vector<fs::path>>> walked;
  if (folders.empty()) return {};
  const std::scoped_lock lock(mutex);
  if (!walked.contains(folders)) {
    std::map<std::string, std::vector<fs::path>> by_size;
    for (const FoundFilm& file : FindFilms(folders, [](const fs::path&) { return true; }))
      by_size[SizeMarkOf(file.entry.path())].emplace_back(file.entry.path());
    walked[folders] = std::move(by_size);
  }
  return walked[folders][fingerprint.substr(0, fingerprint.find('-') + 1)];
}

// Whatever folder the two were moved in is now above the archive, and the film's path still ends as
// it did.
std::vector<fs::path> PlacesBeside(const fs::path& archive, const fs::path& film) {
  const std::vector<fs::path> parts(film.begin(), film.end());
  std::vector<fs::path> places;
  std::error_code ignored;
  fs::path above = fs::weakly_canonical(fs::absolute(archive).parent_path(), ignored);
  for (; above.has_relative_path(); above = above.parent_path()) {
    for (size_t first = 1; first < parts.size(); ++first) {
      fs::path& place = places.emplace_back(above);
      for (size_t part = first; part < parts.size(); ++part) place /= parts[part];
    }
  }
  return places;
}

}  // namespace

FilmPlace LocateFilm(const Film& film, const fs::path& archive, const FilmFolders& folders,
                     bool trusts_stamp) {
  using enum FilmPlace::State;
  const fs::path old = film.path();
  const FilmStamp stamp = trusts_stamp ? ReadStamp(archive) : FilmStamp();
  bool unreadable = false;
  const auto is_film = [&](const fs::path& file) {
    try {
      return film.fingerprint().starts_with(SizeMarkOf(file)) &&
             RecogniseFilm(file, stamp).fingerprint == film.fingerprint();
    } catch (const Error&) {
      unreadable |= file == old;
      return false;
    }
  };
  std::vector<fs::path> places = FilesOfSize(film.fingerprint(), folders);
  // Of several copies, the one that is most like the old.
  std::ranges::stable_sort(places, {}, [&](const fs::path& file) {
    return std::pair(file != old, file.filename() != old.filename());
  });
  places.push_back(old);
  if (const auto found = std::ranges::find_if(places, is_film); found != places.end())
    return {*found == old ? kThere : kMoved, *found};
  places = PlacesBeside(archive, old);
  if (const auto found = std::ranges::find_if(places, is_film); found != places.end())
    return {kMoved, *found};
  return {FileExists(old) && !unreadable ? kChanged : kMissing, old};
}

std::string WhyNotFound(const FilmPlace& place, const FilmFolders& folders) {
  const std::string film = Printable(place.path);
  if (place.state == FilmPlace::State::kChanged)
    return film + " has changed since it was analysed; analyse it again";
  if (FileExists(place.path)) return fmt::format("cannot read {}; check its permissions", film);
  if (folders.empty())
    return fmt::format("cannot find {}; if it has moved, give its new folder to --films", film);
  return fmt::format("cannot find {}, and no file in {}{} has its content", film,
                     Printable(folders.front()), folders.size() > 1 ? " or the other folders" : "");
}

}  // namespace cineloom
