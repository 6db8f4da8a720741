#include "search/loading.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "archive/archive.h"
#include "base/error.h"
#include "base/hash.h"
#include "search/film_indexer.h"
#include "text/utf8.h"

namespace cineloom::search {
namespace {

namespace fs = std::filesystem;

class Loader {
 public:
  Loader(const fs::path& archives, const SearchOptions& options)
      : archives_(archives), options_(options) {
    indexing_.threads = options.threads;
    indexing_.on_unsaved = [this](const std::string& cause) { corpus_.unsaved = cause; };
    if (!options.spare_folder.empty())
      indexing_.spare_folder =
          options.spare_folder / HashBytes(fs::weakly_canonical(archives).native());
  }

  LoadedCorpus Run(std::vector<std::string> ids, const Encoders& encoders) && {
    LoadTexts(std::move(ids));
    LoadVectors("embedding texts", encoders.text, &FilmText::text_keys, &FilmIndexer::Meanings,
                &IndexedFilm::meanings);
    LoadVectors("embedding key frames", encoders.picture, &FilmText::frame_keys,
                &FilmIndexer::Pictures, &IndexedFilm::pictures);
    return std::move(corpus_);
  }

 private:
  void Report(std::string_view task, double share) const {
    if (options_.progress) options_.progress(task, share);
  }

  // One film's failure is its own.
  template <typename Load>
  void Attempt(const Load& load) {
    try {
      load();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kStopped || error.kind() == ErrorKind::kUsage) throw;
      corpus_.failures.emplace_back(error.what());
    }
  }

  void LoadTexts(std::vector<std::string> ids) {
    const std::vector<std::string>& names = options_.films;
    const bool by_title = !std::ranges::all_of(
        names, [&](const std::string& name) { return std::ranges::binary_search(ids, name); });
    if (!names.empty() && !by_title)
      std::erase_if(ids, [&](const std::string& id) { return std::ranges::count(names, id) == 0; });

    for (double done = 0; const std::string& id : ids) {
      const FilmIndexer& indexer =
          indexers_.try_emplace(id, ArchivePath(archives_, id), indexing_).first->second;
      if (!indexer.HasText()) Report("reading archives", done / static_cast<double>(ids.size()));
      Attempt([&] { corpus_.films.push_back({id, indexer.Text(), {}, {}}); });
      ++done;
    }
    if (!by_title) return;
    std::set<std::string> wanted;
    for (const std::string& name : names) wanted.merge(FilmsCalled(name));
    std::erase_if(corpus_.films, [&](const auto& film) { return !wanted.contains(film.id); });
  }

  std::set<std::string> FilmsCalled(const std::string& name) const {
    if (std::ranges::count(corpus_.films, name, &IndexedFilm::id) > 0) return {name};
    std::set<std::string> ids;
    const Key title = KeyOfName(name);
    for (const IndexedFilm& film : corpus_.films) {
      if (HasTitle(film, title)) ids.insert(film.id);
    }
    if (ids.empty()) FailToFindFilm(name);
    return ids;
  }

  void LoadVectors(std::string_view task, const Encoder& encoder, std::vector<Key> FilmText::* keys,
                   decltype(&FilmIndexer::Meanings) make, VectorTable IndexedFilm::* table) {
    if (!encoder.embed) return;
    const auto work_of = [&](const IndexedFilm& film) {
      const bool fresh = indexers_.at(film.id).HasVectors(encoder);
      return fresh ? 0 : static_cast<double>((film.text.*keys).size());
    };
    double total = 1;
    for (const IndexedFilm& film : corpus_.films) total += work_of(film);
    double done = 0;
    for (IndexedFilm& film : corpus_.films) {
      const double work = work_of(film);
      const auto checkpoint = [&](double share) { Report(task, (done + share * work) / total); };
      Attempt([&] { film.*table = (indexers_.at(film.id).*make)(film.text, encoder, checkpoint); });
      done += work;
    }
  }

  const fs::path& archives_;
  const SearchOptions& options_;
  FilmIndexer::Options indexing_;
  std::map<std::string, FilmIndexer> indexers_;
  LoadedCorpus corpus_;
};

}  // namespace

LoadedCorpus LoadCorpus(const fs::path& archives, std::vector<std::string> ids,
                        const Encoders& encoders, const SearchOptions& options) {
  return Loader(archives, options).Run(std::move(ids), encoders);
}

bool HasTitle(const IndexedFilm& film, Key title) {
  return title != 0 &&
         (KeyOfName(film.id) == title || std::ranges::count(film.text.titles, title) > 0);
}

void FailToFindFilm(const std::string& name) {
  throw Error(ErrorKind::kUsage,
              fmt::format("there is no film {}; give an archive's name without {}, a title or a "
                          "series",
                          QuoteValue(name), kArchiveExtension));
}

}  // namespace cineloom::search
