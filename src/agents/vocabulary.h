#pragma once

#include <bitset>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/words.h"

namespace cineloom {

// What a word or phrase does in an instruction. configs/vocabulary.yaml explains those up to
// kSeveral, and vocabulary.cc names them in the same order.
// clang-format off
enum class Role {
  kStop, kParticle, kArticle, kGeneric, kTopic, kSays, kOf, kLine, kExchange, kEvery,
  kShot, kScene, kNumberSign, kFilm, kWhole, kWholeFilm, kOpening, kEnding, kOrdinalPrefix, kSource,
  kAnd, kComma, kColon, kThen, kNext, kAfter, kBefore, kEarlier, kOpen, kClose, kReverse,
  kChronological, kWithout, kNo,
  kSecond, kMinute, kShortMinute, kHour, kHalf, kSingle, kRoughly, kAtMost, kAtLeast, kEach, kTotal,
  kFrom, kBetween, kTo, kUntil, kHead, kTail, kQuarter, kTimes, kTwice, kPlural,
  kAttach, kEffect, kDressing,
  kPronoun, kPassive, kFlashback, kEarly, kLate, kWork, kHonorific, kArc, kCause, kDigest,
  kShortOf, kStopThere, kPlacing, kNarrative, kOwn, kSeveral,
  // Given by the text and the corpus.
  kContent, kNumber, kOrdinal, kClock, kQuote, kCharacter, kTitle, kLength, kTimeRange,
};
// clang-format on

class Roles {
 public:
  Roles() = default;
  template <typename... More>
  explicit Roles(More... roles) : bits_((Bit(roles) | ...)) {}

  void Add(Role role) { bits_ |= Bit(role); }
  // Whether it has any of them.
  template <typename... More>
  bool Has(More... roles) const {
    return (bits_[static_cast<size_t>(roles)] || ...);
  }

 private:
  using Bits = std::bitset<static_cast<size_t>(Role::kTimeRange) + 1>;

  static Bits Bit(Role role) { return Bits().set(static_cast<size_t>(role)); }

  Bits bits_;
};

// Words in the form in which they are compared: folded and stemmed, with numbers as digits.
using Keys = std::vector<std::string>;

// configs/vocabulary.yaml, as compiled into the program.
class Vocabulary {
 public:
  struct Entry {
    Roles roles;
    int ordinal = 0;
  };

  static const Vocabulary& BuiltIn();

  const std::string& hash() const { return hash_; }

  // Formats with the fields series, season and episode.
  const std::vector<std::string>& episode_names() const { return episode_names_; }

  // SplitWords, with each number as one word of digits, however it was written.
  std::vector<Word> Words(std::string_view text) const;
  std::string Key(const Word& word) const;
  // Leaves out marks.
  Keys KeysOf(const std::vector<Word>& words) const;

  // `phrase` is the text of some Words, joined by spaces. Null if there is no such entry.
  const Entry* Find(const std::string& phrase) const;
  bool IsOrdinalEnding(const std::string& word) const { return ordinal_endings_.contains(word); }
  // Whether Chinese uses the ideograph to write foreign names.
  bool SpellsSound(const std::string& word) const {
    return word.size() > 2 && sounds_.find(word) != std::string::npos;
  }

 private:
  explicit Vocabulary(const std::string& yaml);

  std::optional<int> ValueOf(const Word& word) const;
  // Reads the number spelled from `at` on, and moves `at` to its last word.
  int ReadNumber(const std::vector<Word>& words, size_t& at) const;
  Entry& EntryFor(std::string_view phrase);

  std::string hash_;
  std::string sounds_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, Entry> generic_by_stem_;
  std::unordered_map<std::string, int> numbers_;
  std::unordered_map<std::string, std::string> forms_;
  std::set<std::string> ordinal_endings_;
  std::vector<std::string> episode_names_;
};

}  // namespace cineloom
