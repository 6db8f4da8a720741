#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "agents/vocabulary.h"

namespace cineloom {

class Memory;

// The words by which a name is recognised: not stemmed, and without marks or a leading article.
Keys NameWords(std::string_view name);
// The same words as they are searched for.
Keys NameKeys(std::string_view name);

// What the films and characters of a corpus are called.
class Names {
 public:
  // Ids of the films that a name stands for, and of those that have a character of that name.
  struct Bearers {
    std::set<std::string> films;
    std::set<std::string> casts;
  };

  void AddFilm(const std::string& film_id, std::string_view name);
  // Adds its titles, its series and its characters.
  void Add(const std::string& film_id, const Memory& memory);

  // Null if nothing has that name.
  const Bearers* Find(const Keys& words) const;
  // Whether some name starts with these words.
  bool Starts(const Keys& words) const;

 private:
  std::map<Keys, Bearers> names_;
};

}  // namespace cineloom
