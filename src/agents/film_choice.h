#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/film_index.h"

namespace cineloom {

class Catalogue;
class Instruction;

// With more films than this to choose from, a stage is first looked for in a few.
inline constexpr size_t kShortlistFilms = 8;
// A shortlist only suggests, so up to this many films are all searched before a stage is objected
// to.
inline constexpr size_t kMostFilmsSearchedWhole = 64;

// The films that an instruction may use.
class AllowedFilms {
 public:
  AllowedFilms(const Catalogue& catalogue, const Instruction& instruction);

  // In the order of the instruction's sources, or else of their ids.
  const std::vector<std::string>& ids() const { return ids_; }
  bool Has(const std::string& id) const { return members_.contains(id); }
  // The user listed them; they are not merely all that there are.
  bool chosen() const { return chosen_; }
  bool many() const { return !chosen_ && ids_.size() > kShortlistFilms; }
  // Sources that are not among the analysed films.
  const std::vector<std::string>& unknown() const { return unknown_; }

 private:
  void Add(const std::string& id);

  std::vector<std::string> ids_;
  std::set<std::string> members_;
  bool chosen_;
  std::vector<std::string> unknown_;
};

// Those of the allowed films that have one of the request's characters in their casts.
std::vector<std::string> FilmsCasting(const Catalogue& catalogue, const AllowedFilms& allowed,
                                      const Request& request);

struct Shortlist {
  std::vector<std::string> films;
  // The films that it was drawn from. No other can hold what is asked for.
  std::vector<std::string> candidates;
  std::string why;
};

// The films that cast the request's characters, or all; and of many, those with the best hits in
// the corpus's index, which may be none. `exact` is SearchQuery's. Indexes no film.
Shortlist ShortlistFilms(const Catalogue& catalogue, const AllowedFilms& allowed,
                         const Request& request, bool exact = false);

// Puts the episodes of each series together and in order, where the first of them stood.
void OrderEpisodes(std::vector<const FilmIndex*>& films);

}  // namespace cineloom
