#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "search/film_text.h"
#include "search/terms.h"

namespace cineloom::search {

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
  // What models are asked. A name would outweigh all else in an embedding, and is found better by
  // its term, so names are left out unless there is nothing else.
  std::string sense;
};

// `names` are the names and aliases of all films' characters.
QueryTerms ParseQuery(std::string_view text, const std::unordered_set<Key>& names);

}  // namespace cineloom::search
