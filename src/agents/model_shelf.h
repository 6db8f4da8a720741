#pragma once

#include <string>
#include <vector>

#include "agents/film_index.h"

namespace cineloom {
class Catalogue;
}

namespace cineloom::consult {

// The few titles that one instruction is most likely about, however large the corpus. A series is
// one title.
class TitleShelf {
 public:
  // `allowed` are ids. Throws Error if none of them can be read.
  TitleShelf(const Catalogue& catalogue, const std::string& instruction,
             std::vector<std::string> allowed);

  // The titles with their casts, in about so many tokens.
  std::string Print(int tokens, bool with_stories) const;

  // The ids that a title, id or series stands for, in a series' order; empty if the corpus has
  // none. They are allowed ones, unless only others have that name.
  std::vector<std::string> Resolve(const std::string& title) const;
  bool Allows(const std::string& id) const;

  // The films whose titles or people the instruction names, or else all on the shelf.
  std::vector<const FilmIndex*> Likeliest() const;

  // Of all on the shelf.
  std::vector<std::string> Ids() const;

  // As the model is to name the first title.
  const std::string& FirstHandle() const { return titles_.front().handle; }

  // For a refusal.
  std::string Lacks(const std::string& title) const;

 private:
  struct Title {
    // A film's id, or a series' name.
    std::string handle;
    std::vector<const FilmIndex*> films;
    // The instruction names it or one of its people.
    bool named = false;
  };

  bool HasEnoughOfItsSeries(const std::string& id) const;
  void Place(const std::string& id, bool named);

  const Catalogue& catalogue_;
  // Sorted.
  std::vector<std::string> allowed_;
  // The runs of the instruction's words that are somebody's name.
  std::vector<std::string> people_;
  std::vector<Title> titles_;
  bool partial_ = false;
};

}  // namespace cineloom::consult
