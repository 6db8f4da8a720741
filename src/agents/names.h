#pragma once

#include <map>
#include <memory>
#include <mutex>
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

// Ids of the films that a name stands for, and of those that have a character of that name.
struct NameBearers {
  std::set<std::string> films;
  std::set<std::string> casts;
};

// The names of many films, which can be looked up without reading them all.
class NameIndex {
 public:
  virtual ~NameIndex() = default;

  virtual bool Knows(const std::string& film_id) const = 0;
  virtual void AddBearers(const Keys& words, NameBearers& bearers) const = 0;
  // As Names::Starts.
  virtual bool Starts(const Keys& words) const = 0;
};

// What the films and characters of a corpus are called.
class Names {
 public:
  using Bearers = NameBearers;

  Names() = default;
  // The films that `index` knows need not be added. It may be null.
  explicit Names(std::shared_ptr<const NameIndex> index);

  void AddFilm(const std::string& film_id, std::string_view name);
  // Adds its titles, its series and its characters.
  void Add(const std::string& film_id, const Memory& memory);

  // Null if nothing has that name.
  const Bearers* Find(const Keys& words) const;
  // Whether some name starts with these words.
  bool Starts(const Keys& words) const;
  // Without those of the index.
  const std::map<Keys, Bearers>& added() const { return names_; }

 private:
  // The names that were looked up in the index so far, by any thread.
  struct Lookups {
    std::shared_ptr<const NameIndex> index;
    std::mutex mutex;
    std::map<Keys, Bearers> found;
  };

  std::map<Keys, Bearers> names_;
  // Null without an index.
  std::shared_ptr<Lookups> lookups_;
};

}  // namespace cineloom
