#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agents/brief.h"
#include "text/pattern.h"

namespace cineloom {

// What one of the patterns made of some words.
struct Phrasing {
  // The pattern's kind.
  std::string kind;
  // The words of each of its groups that took part.
  std::map<std::string, std::string> groups;

  bool Has(const std::string& group) const { return groups.contains(group); }
  // Empty if it took no part.
  std::string operator[](const std::string& group) const {
    return Has(group) ? groups.at(group) : "";
  }
};

// configs/revising.yaml, as compiled into the program.
class RevisingWords {
 public:
  static const RevisingWords& BuiltIn();

  std::optional<Phrasing> ReadChange(std::string_view text) const { return Read(changes_, text); }
  std::optional<Phrasing> ReadPlace(std::string_view text) const { return Read(places_, text); }

  // `name` is an entry of `words`.
  bool Is(std::string_view text, const std::string& name) const;
  bool Holds(std::string_view text, const std::string& name) const;
  // Outside quotations, and outside `unbroken` words.
  std::vector<Pattern::Range> Find(std::string_view text, const std::string& name) const;
  std::vector<std::string> SplitAt(std::string_view text, const std::string& name) const;

  // Without the words before and after it that add nothing.
  std::string Bare(std::string_view clause) const;

  double Factor(const std::string& name) const { return factors_.at(name); }
  double louder_db() const { return louder_db_; }

 private:
  using Patterns = std::vector<std::pair<std::string, Pattern>>;

  explicit RevisingWords(const std::string& yaml);

  static std::optional<Phrasing> Read(const Patterns& patterns, std::string_view text);

  std::map<std::string, Pattern> words_;
  Patterns changes_;
  Patterns places_;
  std::map<std::string, double> factors_;
  double louder_db_ = 0;
};

// Of a number or an ordinal, however it is written; 0 if there is none.
double NumberIn(std::string_view text);

// "30 seconds", "at most a minute".
Length LengthIn(std::string_view text);

}  // namespace cineloom
