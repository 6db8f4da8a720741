#include "agents/vocabulary.h"

#include <yaml-cpp/yaml.h>

#include <array>

#include "base/hash.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// clang-format off
constexpr std::array kRoleNames = {
    "stop", "particle", "article", "generic", "topic", "says", "of", "line", "exchange", "every",
    "shot", "scene", "number", "film", "whole", "whole_film", "opening", "ending", "ordinal_prefix",
    "source", "and", "comma", "colon", "then", "next", "after", "before", "earlier", "open", "close",
    "reverse", "chronological", "without", "no",
    "second", "minute", "short_minute", "hour", "half", "single", "roughly", "at_most", "at_least",
    "each", "total", "from", "between", "to", "until", "head", "tail", "quarter", "times", "twice",
    "plural", "attach", "effect", "dressing",
    "pronoun", "passive", "flashback", "early", "late", "work", "honorific", "arc", "cause",
    "digest", "short_of", "stop_there", "placing", "narrative", "own", "several"};
// clang-format on
static_assert(kRoleNames.size() == static_cast<size_t>(Role::kContent));

}  // namespace

const Vocabulary& Vocabulary::BuiltIn() {
  static const Vocabulary vocabulary(
#include "configs/vocabulary.yaml.inc"
  );
  return vocabulary;
}

Vocabulary::Vocabulary(const std::string& yaml) : hash_(HashBytes(yaml)) {
  const YAML::Node root = YAML::Load(yaml);
  sounds_ = root["sounds"].Scalar();
  for (const auto& pair : root["numbers"]) numbers_[pair.first.Scalar()] = pair.second.as<int>();
  for (const auto& pair : root["forms"]) forms_[pair.first.Scalar()] = pair.second.Scalar();
  for (const auto& ending : root["ordinal_endings"]) ordinal_endings_.insert(ending.Scalar());
  for (const auto& name : root["episode_names"]) episode_names_.push_back(name.Scalar());
  for (const auto& pair : root["ordinals"]) {
    Entry& entry = EntryFor(pair.first.Scalar());
    entry.roles.Add(Role::kOrdinal);
    entry.ordinal = pair.second.as<int>();
  }
  std::set<const Entry*> plain;
  for (size_t i = 0; i < kRoleNames.size(); ++i) {
    const auto role = static_cast<Role>(i);
    const auto phrases = root["roles"][kRoleNames[i]].as<std::string>();
    for (const std::string_view phrase : Split(phrases, '|')) {
      EntryFor(phrase).roles.Add(role);
      if (role < Role::kPronoun) plain.insert(&EntryFor(phrase));
      if (role >= Role::kPronoun && !plain.contains(&EntryFor(phrase)) &&
          EntryFor(phrase).ordinal == 0)
        EntryFor(phrase).roles.Add(Role::kContent);
      if (role == Role::kGeneric) generic_by_stem_[Stem(std::string(Trim(phrase)))].roles.Add(role);
    }
  }
}

Vocabulary::Entry& Vocabulary::EntryFor(std::string_view phrase) {
  std::string key;
  for (const Word& word : Words(phrase)) key += (key.empty() ? "" : " ") + word.text;
  return entries_[key];
}

const Vocabulary::Entry* Vocabulary::Find(const std::string& phrase) const {
  if (const auto exact = entries_.find(phrase); exact != entries_.end()) return &exact->second;
  const auto generic = generic_by_stem_.find(Stem(phrase));
  return generic == generic_by_stem_.end() ? nullptr : &generic->second;
}

std::optional<int> Vocabulary::ValueOf(const Word& word) const {
  const auto found = numbers_.find(word.text);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

int Vocabulary::ReadNumber(const std::vector<Word>& words, size_t& at) const {
  int total = ValueOf(words[at]).value_or(0);
  for (size_t next = at + 1; next < words.size(); ++next) {
    if (next == at + 1 && words[next].text == "-" && words[next].begin == words[at].end) continue;
    const int value = ValueOf(words[next]).value_or(0);
    const int units = total % 10;
    const bool multiplies =
        value == 100 || (value == 10 && words[next].kind != Word::Kind::kLetters);
    if (multiplies && units > 0 && total % 100 == units) {
      total += units * (value - 1);
    } else if (total > 0 && value > 0 && value < (total % 100 == 0 ? 100 : 10) && units == 0 &&
               (total > 10 || words[next].kind == Word::Kind::kIdeograph)) {
      total += value;
    } else {
      break;
    }
    at = next;
  }
  return total;
}

std::vector<Word> Vocabulary::Words(std::string_view text) const {
  const std::vector<Word> words = SplitWords(text);
  std::vector<Word> merged;
  for (size_t at = 0; at < words.size(); ++at) {
    Word word = words[at];
    if (ValueOf(word)) {
      word.text = std::to_string(ReadNumber(words, at));
      word.kind = Word::Kind::kNumber;
      word.end = words[at].end;
    }
    merged.push_back(std::move(word));
  }
  return merged;
}

std::string Vocabulary::Key(const Word& word) const {
  if (word.kind == Word::Kind::kNumber) {
    return word.text.substr(std::min(word.text.find_first_not_of('0'), word.text.size() - 1));
  }
  const auto form = forms_.find(word.text);
  return Stem(form == forms_.end() ? word.text : form->second);
}

Keys Vocabulary::KeysOf(const std::vector<Word>& words) const {
  Keys keys;
  for (const Word& word : words) {
    if (word.kind != Word::Kind::kMark) keys.push_back(Key(word));
  }
  return keys;
}

}  // namespace cineloom
