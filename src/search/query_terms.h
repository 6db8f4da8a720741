#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "search/film_text.h"
#include "search/terms.h"

namespace cineloom::search {

// The names and aliases of all films' characters.
class CastList {
 public:
  void Add(const FilmText& film);

  const std::unordered_set<Key>& names() const { return names_; }
  // Whom the name stands for; empty if that differs between films.
  const std::string& Bearer(Key name) const { return bearers_.at(name); }

 private:
  std::unordered_set<Key> names_;
  std::unordered_map<Key, std::string> bearers_;
};

struct QueryTerm {
  Key word = 0;
  // Takes the word's place in a film that has a character of this name; 0 if it is part of none.
  Key name = 0;
  // The terms of one name, or of one Chinese word, add up to 1.
  float share = 1;
  // The whole word or name, as it was typed.
  std::string typed;

  std::span<const Posting> PostingsIn(const FilmText& film) const;
};

struct QueryTerms {
  std::vector<QueryTerm> terms;
  // All its words in order, slight ones too.
  std::vector<Key> words;
  // What stands in quotation marks.
  std::vector<std::vector<Key>> phrases;
  // For a text model: with Chinese aliases as the names that summaries use.
  std::string sense;
  // The characters that it names, if it says more than that.
  std::string names;
};

QueryTerms ParseQuery(std::string_view text, const CastList& cast);

}  // namespace cineloom::search
