#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "memory/embeddings.h"

// An episode's nameless people borrow the names that they have in the series' other episodes. A
// borrowed name is never lent on, so the result depends on no order, and goes when its source does.

namespace cineloom {

class Film;
class Memory;

// Equal for the episodes of one series; nothing for a film that stands alone.
std::optional<std::string> SeriesOf(const Film& film);

struct Loan {
  // As in "Person 3".
  std::string label;
  std::string name;
  // The episode had somebody of that name, as its cast file lists them, and the two were merged.
  bool merged = false;
  // Which of the character's prints came from the nameless person.
  bool face = false;
  bool voice = false;
  // A merge that no longer holds. Only linking the film again can part the two.
  bool withdrawn = false;

  bool operator==(const Loan&) const = default;
};

// An episode's people as they were before they borrowed names.
struct EpisodeCast {
  struct Person {
    std::string name;
    Embedding face;
    Embedding voice;
  };

  // What made the prints of one kind, and from what dot product two are of one person.
  struct Sense {
    std::string weights;
    float threshold = 0;
  };

  std::vector<Person> named;
  std::vector<Person> nameless;
  Sense faces;
  Sense voices;
  // As the archive has them, ordered by label.
  std::vector<Loan> loans;
};

// Throws Error if the archive cannot be read.
EpisodeCast ReadEpisodeCast(const std::filesystem::path& archive);

// The named people of a series.
class SeriesCast {
 public:
  void Add(const EpisodeCast& episode);

  // The names that the episode should have, ordered by label.
  std::vector<Loan> LoansFor(const EpisodeCast& episode) const;

 private:
  struct Member {
    std::string name;
    // Sums of prints, by the weights that made them.
    std::map<std::string, Embedding> faces;
    std::map<std::string, Embedding> voices;
  };

  struct Claim {
    Loan loan;
    // Any match of faces beats any of voices.
    float strength = 0;
  };

  std::optional<Claim> ClaimOf(const EpisodeCast::Person& person, const EpisodeCast& episode) const;

  // By NameKey.
  std::map<std::string, Member> members_;
};

// Writes the archive again, with these in place of the loans that it has.
void WriteLoans(const std::filesystem::path& archive, const std::vector<Loan>& loans);

// Gives a memory that was linked anew the names that its old one had borrowed, so that what a
// language model wrote of those people still holds.
void CarryLoans(const Memory& old, Memory& memory);

// After a user's correction: a character who has got another name owns it.
void ForgetOutdatedLoans(Memory& memory);

}  // namespace cineloom
