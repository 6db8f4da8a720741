#include "agents/tokens.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace cineloom {
namespace {

using Kind = Word::Kind;
using Words = std::vector<Word>;

constexpr size_t kLongestPhrase = 6;
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kQuotes = {{{"\"", "\""},
                                                                                   {"“", "”"},
                                                                                   {"'", "'"},
                                                                                   {"‘", "'"},
                                                                                   {"«", "»"},
                                                                                   {"「", "」"},
                                                                                   {"『", "』"},
                                                                                   {"《", "》"}}};

double ValueOf(const Word& word) {
  double value = 0;
  std::from_chars(word.text.data(), word.text.data() + word.text.size(), value);
  return value;
}

// Whether the word at `at` follows the one before it without a space.
bool Touches(const Words& words, size_t at) {
  return at > 0 && at < words.size() && words[at - 1].end == words[at].begin;
}

Token Take(const Words& words, size_t begin, size_t end, Roles roles) {
  Token token;
  token.roles = roles;
  token.words.assign(words.begin() + begin, words.begin() + end);
  return token;
}

// Each of the readers below returns a token without words if it finds nothing at `at`.

Token ReadName(const Words& words, size_t at, const Names& names) {
  Token token;
  Keys name;
  for (size_t end = at; end < words.size() && words[at].kind != Kind::kMark; ++end) {
    if (words[end].kind == Kind::kMark) continue;
    name.push_back(words[end].text);
    if (!names.Starts(name)) break;
    if (const Names::Bearers* bearers = names.Find(name)) {
      token = Take(words, at, end + 1, {});
      token.films = bearers->films;
      if (!bearers->films.empty()) token.roles.Add(Role::kTitle);
      if (!bearers->casts.empty()) token.roles.Add(Role::kCharacter);
    }
  }
  return token;
}

Token ReadQuote(std::string_view text, const Words& words, size_t at, const Names& names) {
  const auto* quote = std::ranges::find(kQuotes, words[at].text, [](auto q) { return q.first; });
  if (quote == kQuotes.end()) return {};
  // An apostrophe clings to the word before it, an opening quote to the word after it.
  const bool single = quote->second == "'";
  if (single && Touches(words, at) && words[at - 1].kind == Kind::kLetters) return {};
  for (size_t end = at + 2; end < words.size(); ++end) {
    if (words[end].text != quote->second || (single && !Touches(words, end))) continue;
    Token token = Take(words, at, end + 1, Roles(Role::kQuote));
    const Keys inner = NameWords(text.substr(words[at].end, words[end].begin - words[at].end));
    if (inner.empty()) return {};
    if (const Names::Bearers* name = names.Find(inner); name != nullptr && !name->films.empty()) {
      token.roles.Add(Role::kTitle);
      token.films = name->films;
    }
    return token;
  }
  return {};
}

Token ReadNumber(const Words& words, size_t at) {
  if (words[at].kind != Kind::kNumber) return {};
  Roles roles(Role::kNumber);
  double value = ValueOf(words[at]);
  size_t end = at + 1;
  while (Touches(words, end + 1) && Touches(words, end) && words[end].text == ":" &&
         words[end + 1].kind == Kind::kNumber) {
    value = value * 60 + ValueOf(words[end + 1]);
    roles = Roles(Role::kClock);
    end += 2;
  }
  if (Touches(words, end) && Vocabulary::BuiltIn().IsOrdinalEnding(words[end].text)) {
    roles = Roles(Role::kOrdinal);
    ++end;
  }
  Token token = Take(words, at, end, roles);
  token.value = value;
  return token;
}

// A lone ideograph means what the vocabulary says only if the rest of its word does too.
bool StandsAlone(const Words& words, size_t at) {
  while (at > 0 && words[at].joined) --at;
  const auto first = words.begin() + at;
  const auto last = std::ranges::find(first + 1, words.end(), false, &Word::joined);
  return std::all_of(first, last, [](const Word& word) {
    return word.kind != Kind::kIdeograph || Vocabulary::BuiltIn().Find(word.text) != nullptr;
  });
}

Token ReadPhrase(const Words& words, size_t at) {
  Token token;
  std::string phrase;
  for (size_t end = at; end < std::min(words.size(), at + kLongestPhrase); ++end) {
    if (end > at && words[end].text == "-") continue;
    phrase += (end > at ? " " : "") + words[end].text;
    const Vocabulary::Entry* entry = Vocabulary::BuiltIn().Find(phrase);
    if (entry == nullptr) continue;
    if (end == at && !entry->roles.Has(Role::kParticle) && !StandsAlone(words, at)) continue;
    token = Take(words, at, end + 1, entry->roles);
    token.value = entry->ordinal;
  }
  return token;
}

// A title of one word is too easily an ordinary word, unless its neighbours mark it as a source.
bool IsPlausibleTitle(const Tokens& before, const Token& title, const Token& after) {
  if (title.words.size() > 1) return true;
  const size_t last = before.size() - 1;
  if (const Token plain = ReadPhrase(title.words, 0); !plain.words.empty()) {
    // "Shot 3 of", "the last shot of", "the whole of".
    const bool counted =
        Is(before, last, Role::kOf, Role::kSource) && !plain.Is(Role::kEach, Role::kArticle) &&
        (Is(before, last - 1, Role::kNumber, Role::kWhole, Role::kOpening, Role::kEnding,
            Role::kSecond, Role::kMinute) ||
         (Is(before, last - 1, Role::kShot) && Is(before, last - 2, Role::kOrdinal, Role::kEvery)));
    return (counted || Is(before, last, Role::kFrom, Role::kFilm)) && !after.IsSubject();
  }
  if (Is(before, last, Role::kAnd) && Is(before, last - 1, Role::kTitle) && !after.IsSubject())
    return true;
  if (Is(before, last, Role::kFrom, Role::kFilm, Role::kWhole) ||
      after.Is(Role::kFilm, Role::kColon, Role::kShot) ||
      (title.words[0].capital && !before.empty())) {
    return true;
  }
  const size_t link = Is(before, last, Role::kArticle) ? last - 1 : last;
  // "The claws of the robot".
  if (link != last && Is(before, link, Role::kOf) && Is(before, link - 1, Role::kContent))
    return false;
  return Is(before, link, Role::kSource, Role::kOf) && !Is(before, link, Role::kTopic) &&
         !after.IsSubject();
}

Token ReadToken(std::string_view text, const Words& words, size_t at, const Names& names,
                const Tokens& before) {
  Token name = ReadName(words, at, names);
  if (!name.words.empty() && !name.Is(Role::kCharacter)) {
    const size_t next = at + name.words.size();
    Token after = ReadPhrase(words, next);
    if (after.words.empty() && next < words.size()) after.roles.Add(Role::kContent);
    if (!IsPlausibleTitle(before, name, after)) name = {};
  }
  // The longest reading wins, and of equal ones the first.
  Token best = ReadQuote(text, words, at, names);
  for (const Token& token : {name, ReadNumber(words, at), ReadPhrase(words, at)}) {
    if (token.words.size() > best.words.size()) best = token;
  }
  if (!best.words.empty()) return best;
  return Take(words, at, at + 1, words[at].kind == Kind::kMark ? Roles() : Roles(Role::kContent));
}

// "The twenty-first". Without the article, "twenty-second" is a length.
void MergeOrdinals(Tokens& tokens) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const size_t last = at + (tokens[at + 1].words[0].text == "-" ? 2 : 1);
    if (!tokens[at - 1].Is(Role::kArticle) || !tokens[at].Is(Role::kNumber) ||
        tokens[at].value < 20 || !Is(tokens, last, Role::kOrdinal) ||
        !Is(tokens, last + 1, Role::kShot, Role::kScene)) {
      continue;
    }
    const double value = tokens[at].value + tokens[last].value;
    Merge(tokens, at, last + 1, Role::kOrdinal).value = value;
  }
}

// Turns the "1." and "2)" of a numbered list into "then".
void MarkListItems(Tokens& tokens) {
  std::vector<size_t> items;
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    const Token& sign = tokens[at + 1];
    const bool closed = sign.Is(Role::kColon) || sign.words[0].text == "." ||
                        sign.words[0].text == ")" ||
                        (sign.words[0].text == "、" && !tokens[at + 2].Is(Role::kNumber));
    const bool placed = !items.empty() || at == 0 || tokens[at - 1].Is(Role::kComma, Role::kColon);
    if (!tokens[at].Is(Role::kNumber) || !closed || !placed) continue;
    // In "1. shot 2. 2. shot 1." the first 2 belongs to its item.
    const bool repeated =
        Is(tokens, at + 2, Role::kNumber) && tokens[at + 2].value == tokens[at].value;
    if (!repeated && tokens[at].value == static_cast<double>(items.size() + 1)) items.push_back(at);
  }
  if (items.size() < 2) return;
  for (const size_t at : items) tokens[at].roles = tokens[at + 1].roles = Roles(Role::kThen);
}

}  // namespace

Tokens Tokenize(std::string_view text, const Names& names) {
  const Words words = Vocabulary::BuiltIn().Words(text);
  Tokens tokens;
  for (size_t at = 0; at < words.size();) {
    Token token = ReadToken(text, words, at, names, tokens);
    at += token.words.size();
    const bool continues = token.words[0].joined && token.Is(Role::kContent) &&
                           Is(tokens, tokens.size() - 1, Role::kContent, Role::kNumber);
    tokens.push_back(std::move(token));
    if (continues) Merge(tokens, tokens.size() - 2, tokens.size(), Role::kContent);
  }
  MergeOrdinals(tokens);
  MarkListItems(tokens);
  MergeTimes(tokens);
  return tokens;
}

Token& Merge(Tokens& tokens, size_t begin, size_t end, Role role) {
  Token& merged = tokens[begin];
  merged.roles = Roles(role);
  for (size_t at = begin + 1; at < end; ++at) {
    merged.words.insert(merged.words.end(), tokens[at].words.begin(), tokens[at].words.end());
  }
  tokens.erase(tokens.begin() + begin + 1, tokens.begin() + end);
  return tokens[begin];
}

std::string Excerpt(std::string_view text, std::span<const Token> tokens) {
  if (tokens.empty()) return {};
  const size_t begin = tokens.front().words.front().begin;
  return std::string(text.substr(begin, tokens.back().words.back().end - begin));
}

}  // namespace cineloom
