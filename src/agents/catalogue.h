#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "agents/beats.h"
#include "agents/film_index.h"
#include "agents/names.h"
#include "networks/entailer.h"
#include "search/film_meanings.h"
#include "search/searcher.h"

namespace cineloom {

class Corpus;

// What a corpus can be searched with, beyond its memories. Each may be empty.
struct Aids {
  // As Searcher::Search.
  std::function<std::vector<SearchHit>(const SearchQuery&)> search;
  // The names that need no archive to be opened; it may give null.
  std::function<std::shared_ptr<const NameIndex>()> names;
  // With a model of text: its encoders, and a film's embeddings by its id.
  Encoders encoders;
  std::function<FilmMeanings(const std::string&)> meanings;
  // With a model of entailment, which reads English: what a premise says of a hypothesis.
  std::function<Entailment(const std::string&, const std::string&)> entail;
  // Differs between aids that could give other results.
  std::string key;
};

// The names and word indexes of a corpus, each made once, when first needed. Safe to use from
// several threads.
class Catalogue {
 public:
  explicit Catalogue(std::shared_ptr<const Corpus> corpus, Aids aids = {});

  const Corpus& corpus() const { return *corpus_; }
  const Aids& aids() const { return aids_; }
  const std::vector<std::string>& film_ids() const { return film_ids_; }

  // A film whose archive cannot be read is known by its id alone.
  const Names& names() const;

  // Throws Error if the archive cannot be read.
  const FilmIndex& Index(const std::string& film_id) const;
  // Of a film that Index gave.
  const Beats& BeatsOf(const FilmIndex& film) const;

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<const FilmIndex> index;
    std::unique_ptr<const Beats> beats;
  };

  std::shared_ptr<const Corpus> corpus_;
  Aids aids_;
  std::vector<std::string> film_ids_;
  mutable std::map<std::string, Slot> slots_;
  mutable std::mutex names_mutex_;
  mutable std::unique_ptr<const Names> names_;
};

}  // namespace cineloom
