#pragma once

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "agents/brief.h"

namespace cineloom {

// A piece of an instruction that has one meaning: a word, a phrase, a name, a quotation, a length.
struct Token {
  Roles roles;
  std::vector<Word> words;
  // Of a number, an ordinal, or a clock time in seconds.
  double value = 0;
  // Of a title.
  std::set<std::string> films;
  Length length;
  TimeRange times;

  template <typename... More>
  bool Is(More... any) const {
    return roles.Has(any...);
  }
  // Whether it says what to look for.
  bool IsSubject() const {
    return Is(Role::kContent, Role::kNumber, Role::kQuote, Role::kCharacter);
  }
};

using Tokens = std::vector<Token>;

// Whether there is a token at `at`, which may have wrapped below zero, with one of the roles.
template <typename... More>
bool Is(const Tokens& tokens, size_t at, More... any) {
  return at < tokens.size() && tokens[at].Is(any...);
}

// The first token with one of the roles, or else the number of tokens.
template <typename... More>
size_t Find(const Tokens& tokens, More... roles) {
  return std::ranges::find_if(tokens, [&](const Token& token) { return token.Is(roles...); }) -
         tokens.begin();
}

template <typename... More>
bool Any(const Tokens& tokens, More... roles) {
  return Find(tokens, roles...) < tokens.size();
}

Tokens Tokenize(std::string_view text, const Names& names);

// Replaces the tokens from `begin` to `end` by one that has only `role`, and returns it.
Token& Merge(Tokens& tokens, size_t begin, size_t end, Role role);

// The part of `text` that the tokens came from.
std::string Excerpt(std::string_view text, std::span<const Token> tokens);

// Merges each stated length and each time range into one token.
void MergeTimes(Tokens& tokens);

}  // namespace cineloom
