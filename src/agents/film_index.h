#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "agents/vocabulary.h"

namespace cineloom {

class Memory;

// A stretch of one film, in its ticks.
struct Span {
  int64_t start = 0;
  int64_t end = 0;

  int64_t Length() const { return end - start; }
  // Negative by the gap between them if they are apart.
  int64_t Overlap(Span other) const {
    return std::min(end, other.end) - std::max(start, other.start);
  }
  Span Hull(Span other) const { return {std::min(start, other.start), std::max(end, other.end)}; }
  // The part inside `bounds`, or the nearest instant of them.
  Span Within(Span bounds) const {
    return {std::clamp(start, bounds.start, bounds.end), std::clamp(end, bounds.start, bounds.end)};
  }
  bool operator==(const Span&) const = default;
};

// One film's memory, arranged for looking up words and times. Never changes once built.
class FilmIndex {
 public:
  struct Entry {
    // An appearance has no text, and its `speaker` is the one who is seen.
    enum class Kind { kLine, kTranslation, kDescription, kAppearance };

    Span span;
    Kind kind = Kind::kLine;
    std::string_view text;
    int speaker = -1;
    std::vector<int> words;
    // The entry that follows closely in the same track; -1 if none does.
    int next = -1;
  };

  // Where a phrase stands. It may run on into later entries.
  struct Hit {
    int entry = 0;
    Span span;
  };

  FilmIndex(std::string id, std::shared_ptr<const Memory> memory);

  const std::string& id() const { return id_; }
  const Memory& memory() const { return *memory_; }
  // Ordered by start, like all that follow.
  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Span>& shots() const { return shots_; }
  const std::vector<Span>& scenes() const { return scenes_; }
  bool has_speakers() const { return !speakers_.empty(); }
  // Otherwise the senses named the speakers, and a line without one may be anybody's.
  bool has_speaker_tags() const { return has_speaker_tags_; }
  bool has_descriptions() const { return has_descriptions_; }

  int64_t Ticks(double seconds) const;
  double Seconds(int64_t ticks) const;
  Span Whole() const;
  // The index of the shot or scene shown at that time, or else of the nearest.
  int ShotAt(int64_t ticks) const;
  int SceneAt(int64_t ticks) const;
  // The spoken lines that overlap `span`.
  std::vector<const Entry*> LinesIn(Span span) const;
  // The dissolve or fade that begins the shot; empty for a cut, or if there is no such shot.
  Span TransitionInto(int shot) const;

  std::vector<Hit> Find(const Keys& phrase) const;
  // The number by which entries hold the word; -1 if none does.
  int WordId(const std::string& key) const;
  std::optional<int> CharacterNamed(const Keys& name) const;
  // The characters that `words` name, each with the place of its first and past its last word.
  struct Naming {
    int character = 0;
    size_t begin = 0;
    size_t end = 0;
  };
  std::vector<Naming> NamesIn(const Keys& words) const;
  bool IsSeen(int character) const { return seen_.contains(character); }
  // Whether anything says where the character is, or with `speaking`, which lines are theirs.
  bool CanPlace(int character, bool speaking) const;
  // The entries that the character speaks, is seen or is named in.
  std::vector<Hit> FindCharacter(int character) const;

  // Whether some text is in that script and, as far as is known, in that language, if one is given.
  bool HasTextIn(int script, std::string_view language) const;

 private:
  void AddText();
  void AddSummaries();
  void AddAppearances();
  void IndexWords();
  // Appends the entries of one track.
  void AddTrack(std::vector<Entry> entries, const std::string& language);
  std::optional<Span> MatchFrom(int entry, size_t at, const std::vector<int>& phrase) const;

  std::string id_;
  std::shared_ptr<const Memory> memory_;
  // The text of entries that the memory does not spell out.
  std::deque<std::string> summaries_;
  std::vector<Entry> entries_;
  std::vector<Span> shots_;
  std::vector<Span> scenes_;
  std::unordered_map<std::string, int> word_ids_;
  // For each word, the entries that hold it.
  std::vector<std::vector<int>> postings_;
  std::map<Keys, int> characters_;
  // Scripts, each with the language of a track that uses it.
  std::set<std::pair<int, std::string>> writing_;
  int64_t longest_line_ = 0;
  std::set<int> speakers_;
  std::set<int> seen_;
  bool has_speaker_tags_ = false;
  bool has_descriptions_ = false;
};

}  // namespace cineloom
