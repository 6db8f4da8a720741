#include "search/library.h"

#include <algorithm>
#include <set>
#include <utility>

#include "search/loading.h"

namespace cineloom::search {

Library::Library(const ArchiveCorpus& corpus, std::shared_ptr<const CorpusIndex> index,
                 const Encoders& encoders, SearchOptions options)
    : folder_(corpus.folder()),
      ids_(corpus.ids()),
      index_(std::move(index)),
      encoders_(encoders),
      options_(std::move(options)),
      indexed_(ids_.size()),
      films_(ids_.size()),
      tried_(ids_.size()) {
  // With films named, the index only tells which need not be loaded to learn their titles.
  std::set<size_t> named;
  for (const std::string& name : options_.films) {
    if (const std::optional<size_t> film = NumberOf(name)) named.insert(*film);
    for (const size_t film : Labelled(KeyOfName(name), Label::Role::kTitle)) named.insert(film);
  }
  std::vector<size_t> others;
  for (size_t film = 0; film < ids_.size(); ++film) {
    const bool known = index_ && index_->RowOf(film) != nullptr;
    indexed_[film] = known && options_.films.empty() && CanStandIn(film);
    if (!indexed_[film] && (!known || options_.films.empty() || named.contains(film)))
      others.push_back(film);
  }
  LoadNow(others);
  options_.films.clear();

  for (size_t film = 0; film < ids_.size(); ++film) {
    if (indexed_[film] || films_[film]) all_.push_back(film);
    if (!films_[film]) continue;
    unindexed_.push_back(film);
    names_.insert(films_[film]->text.names.begin(), films_[film]->text.names.end());
  }
  if (all_.size() > unindexed_.size()) AddIndexedNames();
}

void Library::AddIndexedNames() {
  for (const CorpusIndex::Part& part : index_->parts()) {
    for (const Label& label : part.segment.head().labels) {
      if (label.role == Label::Role::kCharacter && part.films[label.film] >= 0)
        names_.insert(label.key);
    }
  }
}

bool Library::CanStandIn(size_t film) const {
  const auto has = [&](size_t space, const Encoder& encoder) {
    return !encoder.embed || (index_->manifest().models[space] == encoder.key &&
                              index_->RowOf(film)->vectors[space] >= 0);
  };
  return has(kMeaningSpace, encoders_.text) && has(kPictureSpace, encoders_.picture);
}

std::optional<size_t> Library::NumberOf(const std::string& id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return std::nullopt;
  return found - ids_.begin();
}

std::vector<size_t> Library::Labelled(Key name, Label::Role role) const {
  std::vector<size_t> films;
  if (!index_ || name == 0) return films;
  for (const CorpusIndex::Bearer& bearer : index_->BearersOf(name)) {
    if (bearer.role == role) films.push_back(bearer.film);
  }
  return films;
}

std::vector<size_t> Library::Select(std::span<const std::string> names) const {
  if (names.empty()) return all_;
  std::set<size_t> selected;
  for (const std::string& name : names) {
    if (const auto film = NumberOf(name); film && std::ranges::binary_search(all_, *film)) {
      selected.insert(*film);
      continue;
    }
    const Key title = KeyOfName(name);
    std::vector<size_t> titled = Labelled(title, Label::Role::kTitle);
    std::erase_if(titled, [&](size_t film) { return !indexed_[film]; });
    std::ranges::copy_if(unindexed_, std::back_inserter(titled),
                         [&](size_t film) { return HasTitle(*films_[film], title); });
    if (titled.empty()) FailToFindFilm(name);
    selected.insert(titled.begin(), titled.end());
  }
  return {selected.begin(), selected.end()};
}

bool Library::Casts(std::span<const size_t> films, Key name) const {
  const auto is_selected = [&](size_t film) { return std::ranges::binary_search(films, film); };
  return std::ranges::any_of(Labelled(name, Label::Role::kCharacter), is_selected) ||
         std::ranges::any_of(unindexed_, [&](size_t film) {
           return is_selected(film) && std::ranges::count(films_[film]->text.names, name) > 0;
         });
}

void Library::LoadNow(std::span<const size_t> films) const {
  std::vector<std::string> ids;
  ids.reserve(films.size());
  for (const size_t film : films) ids.push_back(ids_[film]);
  LoadedCorpus loaded = LoadCorpus(folder_, std::move(ids), encoders_, options_);
  for (const size_t film : films) tried_[film] = true;
  for (IndexedFilm& film : loaded.films) {
    const size_t number = std::ranges::lower_bound(ids_, film.id) - ids_.begin();
    films_[number] = std::make_unique<IndexedFilm>(std::move(film));
  }
  std::ranges::move(loaded.failures, std::back_inserter(failures_));
  if (!loaded.unsaved.empty()) unsaved_ = loaded.unsaved;
}

std::vector<const IndexedFilm*> Library::Load(std::vector<size_t> films) const {
  std::ranges::sort(films);
  const std::scoped_lock lock(mutex_);
  std::vector<size_t> missing = films;
  std::erase_if(missing, [&](size_t film) { return tried_[film]; });
  if (!missing.empty()) LoadNow(missing);
  std::vector<const IndexedFilm*> loaded;
  for (const size_t film : films) {
    if (films_[film]) loaded.push_back(films_[film].get());
  }
  return loaded;
}

size_t Library::loaded() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count_if(films_, [](const auto& film) { return film != nullptr; });
}

std::vector<std::string> Library::failures() const {
  const std::scoped_lock lock(mutex_);
  return failures_;
}

std::string Library::unsaved() const {
  const std::scoped_lock lock(mutex_);
  return unsaved_;
}

}  // namespace cineloom::search
