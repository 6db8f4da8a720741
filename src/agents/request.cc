#include "agents/request.h"

#include <algorithm>
#include <cstdlib>

namespace cineloom {
namespace {

using Unit = Position::Unit;

// Keeps a mistyped "shots 1 to 999999999" from filling the memory.
constexpr double kLargestCount = 100000;

int Count(const Token& token) { return static_cast<int>(std::min(token.value, kLargestCount)); }

// The number of "three shots" or "the red one" counts things; that of "number three" names one.
bool IsQuantity(const Tokens& clause, size_t at) {
  if (!clause[at].Is(Role::kNumber) ||
      Is(clause, at - 1, Role::kShot, Role::kScene, Role::kNumberSign, Role::kOrdinalPrefix)) {
    return false;
  }
  const bool alone = !Any(clause, Role::kContent, Role::kCharacter, Role::kQuote, Role::kOrdinal);
  const Word& word = clause[at].words[0];
  const bool pronoun = word.text == "1" && word.end - word.begin > 1;
  if (pronoun) return !alone || at + 1 < clause.size();
  return !Is(clause, at - 1, Role::kContent, Role::kArticle) &&
         Is(clause, at + 1, Role::kShot, Role::kScene, Role::kLine, Role::kGeneric, Role::kFilm) &&
         !Is(clause, at + 1, Role::kNumberSign);
}

Term MakeTerm(std::string_view text, const std::vector<Word>& words, Term::Kind kind) {
  const auto spelled = std::ranges::find_if(words, [](const Word& word) {
    return word.kind == Word::Kind::kLetters || word.kind == Word::Kind::kIdeograph;
  });
  return {.keys = Vocabulary::BuiltIn().KeysOf(words),
          .text = std::string(text.substr(words[0].begin, words.back().end - words[0].begin)),
          .kind = kind,
          .script = spelled == words.end() ? 0 : spelled->script};
}

std::vector<Term> ReadTerms(std::string_view text, const Tokens& clause) {
  // Capitals mean nothing in a clause that has them throughout.
  const bool mixed = std::ranges::any_of(clause, [](const Token& token) {
    return token.words[0].kind == Word::Kind::kLetters && !token.words[0].capital;
  });
  std::vector<Term> terms;
  for (size_t at = 0; at < clause.size(); ++at) {
    const Token& token = clause[at];
    if (!token.IsSubject() || IsQuantity(clause, at)) continue;
    Term::Kind kind = Term::Kind::kWord;
    if (mixed && at > 0 && token.words[0].capital) kind = Term::Kind::kProper;
    if (token.Is(Role::kCharacter)) kind = Term::Kind::kCharacter;
    if (token.Is(Role::kQuote)) kind = Term::Kind::kQuote;
    // Dictionaries disagree on where long Chinese words end, so these count as overlapping pairs.
    const size_t size =
        token.Is(Role::kContent) ? std::min<size_t>(2, token.words.size()) : token.words.size();
    for (size_t first = 0; first + size <= token.words.size(); ++first) {
      const auto begin = token.words.begin() + first;
      terms.push_back(MakeTerm(text, {begin, begin + size}, kind));
      terms.back().attached = first > 0 || Is(clause, at - 1, Role::kContent, Role::kNumber);
    }
  }
  return terms;
}

// Appends the numbers that follow `from` up to and including `to`, in either direction.
void AppendRun(int from, int to, std::vector<int>& numbers) {
  while (from != to) numbers.push_back(from += to > from ? 1 : -1);
}

// "3", "2 to 5", "the third", "the last two".
std::vector<int> ReadNumbers(const Tokens& clause) {
  std::vector<int> numbers;
  for (size_t at = 0; at < clause.size(); ++at) {
    const Token& token = clause[at];
    if (token.Is(Role::kHead, Role::kTail) && Is(clause, at + 1, Role::kNumber)) {
      const int count = Count(clause[++at]);
      token.Is(Role::kHead) ? AppendRun(0, count, numbers) : AppendRun(-count - 1, -1, numbers);
    } else if (token.Is(Role::kOpening, Role::kEnding)) {
      if (numbers.empty()) numbers.push_back(token.Is(Role::kOpening) ? 1 : -1);
    } else if (token.Is(Role::kNumber, Role::kOrdinal) && !IsQuantity(clause, at)) {
      const size_t link =
          at - (Is(clause, at - 1, Role::kShot, Role::kArticle, Role::kOrdinalPrefix) ? 2 : 1);
      const bool run = !numbers.empty() && Is(clause, link, Role::kTo) && token.value > 0;
      run ? AppendRun(numbers.back(), Count(token), numbers) : numbers.push_back(Count(token));
    }
  }
  return numbers;
}

// The last number of the clause with the word that makes it a position.
Keys ReadLabel(const Tokens& clause) {
  Keys label;
  for (size_t at = 0; at < clause.size(); ++at) {
    const Keys keys = Vocabulary::BuiltIn().KeysOf(clause[at].words);
    if (clause[at].Is(Role::kOrdinal, Role::kOpening, Role::kEnding)) return keys;
    if (clause[at].Is(Role::kNumber) && at > 0) {
      label = Vocabulary::BuiltIn().KeysOf(clause[at - 1].words);
      label.push_back(keys[0]);
      break;
    }
  }
  return label;
}

std::optional<Position> ReadPosition(const Tokens& clause, const Request* previous) {
  Position position;
  for (const Token& token : clause) {
    if (!token.Is(Role::kTimeRange)) continue;
    position.unit = Unit::kSecond;
    position.start = token.length.min.value_or(0);
    position.end = token.length.max.value_or(0);
    return position;
  }
  if (Any(clause, Role::kContent, Role::kQuote, Role::kCharacter, Role::kLine, Role::kExchange,
          Role::kSays, Role::kTopic)) {
    return std::nullopt;
  }
  const bool counted = Any(clause, Role::kShot, Role::kScene);
  if (!Any(clause, Role::kShot) && Any(clause, Role::kScene, Role::kOpening, Role::kEnding)) {
    position.unit = Unit::kScene;
  }
  position.numbers = ReadNumbers(clause);
  position.label = ReadLabel(clause);
  if (position.numbers.empty()) {
    const bool all = Any(clause, Role::kWholeFilm) || (Any(clause, Role::kEvery, Role::kWhole) &&
                                                       (counted || Any(clause, Role::kFilm)));
    return all ? std::optional(position) : std::nullopt;
  }
  if (counted || !Any(clause, Role::kNumber) || Any(clause, Role::kOrdinal)) {
    // "The shot with 7" describes a shot; "shot 7" counts it.
    return Any(clause, Role::kAttach) && Any(clause, Role::kNumber) ? std::nullopt
                                                                    : std::optional(position);
  }
  if (previous == nullptr || !previous->position || previous->position->numbers.empty()) {
    return std::nullopt;
  }
  position.unit = previous->position->unit;
  position.label = previous->position->label;
  return position;
}

// "What Ann says" and "Ann's lines", but not "the line about Ann" or "he says Ann".
bool NamesSpeaker(const Tokens& clause) {
  const size_t name = std::ranges::find_if(clause, &Token::IsSubject) - clause.begin();
  const size_t verb = Find(clause, Role::kSays);
  if (!Is(clause, name, Role::kCharacter)) return false;
  if (verb < clause.size()) return verb > name;
  return Any(clause, Role::kLine) && Find(clause, Role::kTopic) > name;
}

}  // namespace

Request ReadRequest(std::string_view text, const Tokens& clause, const Request* previous) {
  Request request;
  request.text = Excerpt(text, clause);
  request.position = ReadPosition(clause, previous);
  if (!request.position) request.terms = ReadTerms(text, clause);
  for (const Token& token : clause) {
    const Keys keys = Vocabulary::BuiltIn().KeysOf(token.words);
    request.wording.insert(request.wording.end(), keys.begin(), keys.end());
    request.latest |= token.Is(Role::kOrdinal) && token.value < 0;
  }
  request.every = Any(clause, Role::kEvery);
  request.spoken = NamesSpeaker(clause);
  if (Any(clause, Role::kExchange)) {
    request.extent = Request::Extent::kExchange;
  } else if ((Any(clause, Role::kLine) || (request.every && Any(clause, Role::kSays))) &&
             !Any(clause, Role::kShot, Role::kScene)) {
    request.extent = Request::Extent::kLine;
  }
  if (request.position || !request.terms.empty()) return request;

  request.vague = true;
  for (const Token& token : clause) {
    if (token.Is(Role::kGeneric, Role::kExchange, Role::kDressing)) {
      request.terms.push_back(MakeTerm(text, token.words, Term::Kind::kWord));
    }
  }
  return request;
}

Request Join(const std::vector<Request>& parts) {
  Request whole = parts.front();
  for (const Request& part : std::span(parts).subspan(1)) {
    whole.text += ", " + part.text;
    whole.terms.insert(whole.terms.end(), part.terms.begin(), part.terms.end());
    whole.wording.insert(whole.wording.end(), part.wording.begin(), part.wording.end());
    whole.extent = std::max(whole.extent, part.extent);
    whole.every |= part.every;
    whole.spoken |= part.spoken;
  }
  return whole;
}

}  // namespace cineloom
