#include "pipeline/film_search.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "inputs/film_list.h"
#include "media/film_file.h"
#include "pipeline/edit_folder.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path Resolved(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path) : resolved;
}

class FilmSearch {
 public:
  explicit FilmSearch(std::function<bool(const fs::path&)> known) : known_(std::move(known)) {}

  void AddGiven(const fs::path& path) {
    const std::string extension = AsciiLower(path.extension().native());
    if (IsFolder(path)) {
      AddFolder(path);
    } else if (extension == ".csv" || extension == ".tsv") {
      for (FilmEntry& entry : ReadFilmList(path)) Add(std::move(entry));
    } else {
      AddFile(path);
    }
  }

  std::vector<FoundFilm> Take() { return std::move(films_); }

 private:
  void Add(FilmEntry entry, std::string problem = {}) {
    // A link to a film keeps its own name and folder, since its subtitles lie beside it.
    const fs::path path = fs::absolute(entry.path());
    entry.set_path((Resolved(path.parent_path()) / path.filename()).native());
    if (!paths_.insert(entry.path()).second) return;
    GuessEpisode(entry);
    films_.push_back({std::move(entry), std::move(problem)});
  }

  void AddFile(const fs::path& path, std::string problem = {}) {
    FilmEntry entry;
    entry.set_path(path.native());
    Add(std::move(entry), std::move(problem));
  }

  void AddFolder(const fs::path& top) {
    for (std::vector<fs::path> waiting{top}; !waiting.empty();) {
      const fs::path folder = std::move(waiting.back());
      waiting.pop_back();
      const fs::path resolved = Resolved(folder);
      if (!folders_.insert(resolved).second) continue;
      std::vector<fs::path> entries;
      try {
        entries = ListFolder(folder);
      } catch (const Error& error) {
        AddFile(folder, error.what());
      }
      const auto first_inner = std::ssize(waiting);
      for (const fs::path& entry : entries) {
        // A title may begin with an ellipsis.
        const std::string name = entry.filename();
        if (name.starts_with('.') && !name.starts_with("...")) continue;
        if (!IsFolder(entry)) {
          if (known_(resolved / entry.filename()) || LooksLikeFilm(entry)) AddFile(entry);
        } else if (!EditFolder(entry).Exists()) {  // Our own videos are not footage.
          waiting.push_back(entry);
        }
      }
      std::reverse(waiting.begin() + first_inner, waiting.end());
    }
  }

  std::function<bool(const fs::path&)> known_;
  std::vector<FoundFilm> films_;
  std::set<std::string> paths_;
  std::set<fs::path> folders_;
};

}  // namespace

std::vector<FoundFilm> FindFilms(const std::vector<fs::path>& given,
                                 const std::function<bool(const fs::path&)>& known) {
  FilmSearch search(known);
  for (const fs::path& path : given) search.AddGiven(path);
  return search.Take();
}

}  // namespace cineloom
