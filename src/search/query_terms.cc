#include "search/query_terms.h"

#include <algorithm>

#include "text/utf8.h"

namespace cineloom::search {
namespace {

// A mark that is never closed makes no phrase.
std::vector<std::vector<Key>> QuotedParts(std::string_view text) {
  constexpr std::u32string_view kMarks = U"\"“”„「」『』«»＂";
  std::vector<std::vector<Key>> phrases;
  const char* open = nullptr;
  while (!text.empty()) {
    const char* const mark = text.data();
    if (kMarks.find(TakeCodePoint(text).value_or(' ')) == std::u32string_view::npos) continue;
    if (open == nullptr) {
      open = text.data();
      continue;
    }
    std::vector<Key> phrase;
    for (const Token& token : SplitTokens({open, mark})) phrase.push_back(token.key);
    if (!phrase.empty()) phrases.push_back(std::move(phrase));
    open = nullptr;
  }
  return phrases;
}

std::string_view TextOf(std::span<const Token> tokens, std::string_view text) {
  return text.substr(tokens.front().begin, tokens.back().end - tokens.front().begin);
}

// `tokens` are one word, or one name.
void AddTerms(std::span<const Token> tokens, Key name, std::string_view text,
              std::vector<QueryTerm>& terms) {
  std::vector<Key> keys;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i + 1 < tokens.size() && tokens[i + 1].adjacent) {
      keys.push_back(KeyOfPair(tokens[i].key, tokens[i + 1].key));
    } else if (i == 0 || !tokens[i].adjacent) {
      keys.push_back(tokens[i].key);
    }
  }
  for (const Key key : keys) {
    const auto same = [&](const QueryTerm& term) { return term.word == key && term.name == name; };
    if (std::ranges::any_of(terms, same)) continue;
    terms.push_back(
        {key, name, 1 / static_cast<float>(keys.size()), std::string(TextOf(tokens, text))});
  }
}

void AddWords(std::span<const Token> tokens, bool slight_too, std::string_view text,
              std::vector<QueryTerm>& terms) {
  while (!tokens.empty()) {
    size_t count = 1;
    while (count < tokens.size() && tokens[count].joined) ++count;
    if (slight_too || !std::ranges::all_of(tokens.first(count), &Token::slight))
      AddTerms(tokens.first(count), 0, text, terms);
    tokens = tokens.subspan(count);
  }
}

}  // namespace

std::span<const Posting> QueryTerm::PostingsIn(const FilmText& film) const {
  const std::span<const Posting> named = film.PostingsOf(MentionTerm(name));
  return named.empty() ? film.PostingsOf(word) : named;
}

QueryTerms ParseQuery(std::string_view text, const std::unordered_set<Key>& names) {
  QueryTerms query;
  const std::vector<Token> all = SplitTokens(text);
  const std::span<const Token> tokens = all;
  for (const Token& token : tokens) query.words.push_back(token.key);
  query.phrases = QuotedParts(text);

  size_t next_token = 0;
  size_t next_byte = 0;
  for (const NameMatch& match : FindNames(tokens, names)) {
    AddWords(tokens.subspan(next_token, match.first - next_token), false, text, query.terms);
    const std::span<const Token> name = tokens.subspan(match.first, match.count);
    AddTerms(name, match.name, text, query.terms);
    query.sense.append(text.substr(next_byte, name.front().begin - next_byte)).append(" ");
    next_token = match.first + match.count;
    next_byte = name.back().end;
  }
  AddWords(tokens.subspan(next_token), false, text, query.terms);
  query.sense.append(text.substr(next_byte));
  // As in "to be or not to be".
  if (query.terms.empty()) AddWords(tokens, true, text, query.terms);
  if (std::ranges::count(query.terms, Key{0}, &QueryTerm::name) == 0) query.sense = text;
  query.sense = OneLine(query.sense);
  return query;
}

}  // namespace cineloom::search
