#include "agents/catalogue.h"

#include <utility>

#include "base/error.h"
#include "memory/corpus.h"

namespace cineloom {

Catalogue::Catalogue(std::shared_ptr<const Corpus> corpus, Aids aids)
    : corpus_(std::move(corpus)), aids_(std::move(aids)), film_ids_(corpus_->FilmIds()) {
  for (const std::string& id : film_ids_) slots_.try_emplace(id);
}

const Names& Catalogue::names() const {
  const std::scoped_lock lock(names_mutex_);
  if (names_) return *names_;
  const std::shared_ptr<const NameIndex> index = aids_.names ? aids_.names() : nullptr;
  auto names = std::make_unique<Names>(index);
  for (const std::string& id : film_ids_) {
    if (index && index->Knows(id)) continue;
    names->AddFilm(id, id);
    try {
      names->Add(id, *corpus_->Recall(id));
    } catch (const Error& error) {
      // Index reports it to the instructions that need this film.
      if (error.kind() == ErrorKind::kStopped) throw;
    }
  }
  names_ = std::move(names);
  return *names_;
}

const FilmIndex& Catalogue::Index(const std::string& film_id) const {
  Slot& slot = slots_.at(film_id);
  const std::scoped_lock lock(slot.mutex);
  if (!slot.index) slot.index = std::make_unique<FilmIndex>(film_id, corpus_->Recall(film_id));
  return *slot.index;
}

const Beats& Catalogue::BeatsOf(const FilmIndex& film) const {
  Slot& slot = slots_.at(film.id());
  const std::scoped_lock lock(slot.mutex);
  if (!slot.beats) {
    slot.beats = std::make_unique<Beats>(
        film, aids_.meanings ? std::optional(aids_.meanings(film.id())) : std::nullopt);
  }
  return *slot.beats;
}

}  // namespace cineloom
