#include "search/terms.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "text/simplify.h"
#include "text/strings.h"
#include "text/words.h"

namespace cineloom::search {
namespace {

constexpr size_t kMostTokensInName = 10;

bool IsSlight(std::string_view word) {
  static const auto words = [] {
    const std::vector<std::string_view> list = Split(
        "a an the and or but nor if so than that this these those of to in on at by for from with "
        "as into onto about is am are was were be been being do does did has have had will would "
        "shall should can could may might i me my we us our you your he him his she her it its "
        "they them their who whom whose which what when where while how there then "
        "的 地 得 了 着 过 是 在 和 与 及 或 把 被 对 向 从 给 让 就 都 也 又 还 而 之 其 这 那 个 "
        "我 你 他 她 它 们 吗 呢 吧 啊 一 有 上 里 中 时",
        ' ');
    return std::unordered_set<std::string_view>(list.begin(), list.end());
  }();
  return words.contains(word);
}

}  // namespace

Key KeyOf(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

Key KeyOfPair(Key first, Key second) {
  const std::array pair{first, second};
  return XXH3_64bits(pair.data(), sizeof pair);
}

std::vector<Token> SplitTokens(std::string_view text) {
  std::vector<Token> tokens;
  for (Word& word : SplitWords(text)) {
    if (word.kind == Word::Kind::kMark) continue;
    const bool ideograph = word.kind == Word::Kind::kIdeograph;
    if (ideograph) word.text = SimplifyChinese(word.text);
    const bool adjacent =
        ideograph && !tokens.empty() && tokens.back().ideograph && tokens.back().end == word.begin;
    tokens.push_back({.key = KeyOf(Stem(word.text)),
                      .spelling = KeyOf(word.text),
                      .begin = word.begin,
                      .end = word.end,
                      .slight = IsSlight(word.text),
                      .capital = word.capital,
                      .ideograph = ideograph,
                      .adjacent = adjacent,
                      .joined = adjacent && word.joined});
  }
  return tokens;
}

std::vector<std::string> PlainWords(std::string_view text) {
  std::vector<std::string> words;
  for (const Word& word : SplitWords(text)) {
    if (word.kind != Word::Kind::kLetters && word.kind != Word::Kind::kIdeograph) continue;
    if (!word.joined || words.empty()) words.emplace_back();
    words.back() += word.text;
  }
  std::erase_if(words, IsSlight);
  return words;
}

Key KeyOfName(std::string_view name) {
  std::vector<Token> tokens = SplitTokens(name);
  if (tokens.size() > 1 && tokens.front().spelling == KeyOf("the")) tokens.erase(tokens.begin());
  Key key = 0;
  for (const Token& token : tokens) key = KeyOfPair(key, token.spelling);
  return key;
}

std::vector<NameMatch> FindNames(std::span<const Token> tokens,
                                 const std::unordered_set<Key>& names) {
  std::vector<NameMatch> matches;
  for (size_t first = 0; first < tokens.size() && !names.empty();) {
    const Token& head = tokens[first];
    const size_t most = std::min(kMostTokensInName, tokens.size() - first);
    // "Will" may be somebody, but "will" is not, and nor is one ideograph of a longer word.
    const bool may_stand_alone =
        (!head.slight || head.capital) && !head.joined && (most == 1 || !tokens[first + 1].joined);
    NameMatch longest;
    Key key = 0;
    for (size_t count = 1; count <= most; ++count) {
      key = KeyOfPair(key, tokens[first + count - 1].spelling);
      if ((count > 1 || may_stand_alone) && names.contains(key)) longest = {key, first, count};
    }
    if (longest.count > 0) matches.push_back(longest);
    first += std::max<size_t>(longest.count, 1);
  }
  return matches;
}

}  // namespace cineloom::search
