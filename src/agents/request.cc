#include "agents/request.h"

#include <algorithm>
#include <span>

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
  const Word& word = clause[at].words[0];
  const bool one = word.text == "1" && word.end - word.begin > 1;
  if (one && Any(clause, Role::kContent, Role::kCharacter, Role::kQuote, Role::kOrdinal))
    return true;
  if (at + 1 == clause.size() || clause[at + 1].Is(Role::kNumberSign) ||
      Is(clause, at - 1, Role::kContent, Role::kArticle, Role::kTopic, Role::kSays)) {
    return false;
  }
  const Token& next = clause[at + 1];
  // In Chinese a measure word follows.
  return next.Is(Role::kShot, Role::kScene, Role::kLine, Role::kGeneric, Role::kFilm) ||
         (next.Is(Role::kStop) && next.words[0].kind == Word::Kind::kIdeograph);
}

// Any word may start a sentence with a capital; a name there owns something or does something.
bool LooksLikeName(std::string_view text, const Tokens& clause, size_t at) {
  if (!clause[at].words[0].capital) return false;
  if (at > 0) return true;
  const std::string written = Excerpt(text, std::span(clause).first(1));
  if (written.ends_with("'s") || written.ends_with("’s")) return true;
  return clause.size() > 1 && clause[1].Is(Role::kContent, Role::kSays, Role::kTopic) &&
         (clause[1].words[0].text.ends_with('s') || clause[1].words[0].text.ends_with("ing"));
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
    if (mixed && LooksLikeName(text, clause, at)) kind = Term::Kind::kProper;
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

// "Shot 7" counts shots, whereas "the shot showing 7" describes one.
bool IsCounted(const Tokens& clause) {
  const size_t at = Find(clause, Role::kNumber, Role::kOrdinal, Role::kOpening, Role::kEnding);
  return !Is(clause, at, Role::kNumber) || IsQuantity(clause, at) ||
         Is(clause, at + 1, Role::kNumberSign) ||
         Is(clause, at - 1, Role::kShot, Role::kScene, Role::kNumberSign, Role::kOrdinalPrefix,
            Role::kHead, Role::kTail);
}

std::optional<Position> ReadPosition(const Tokens& clause, const Request* previous) {
  Position position;
  if (const size_t range = Find(clause, Role::kTimeRange); range < clause.size()) {
    position.unit = Unit::kSecond;
    position.times = clause[range].times;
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
  if (const size_t nth = Find(clause, Role::kOrdinal);
      counted && nth < clause.size() && Find(clause, Role::kEvery) <= nth) {
    position.step = std::max(1, Count(clause[nth]));
    return position;
  }
  position.numbers = ReadNumbers(clause);
  position.label = ReadLabel(clause);
  if (position.numbers.empty()) {
    const bool all = Any(clause, Role::kWholeFilm) || (Any(clause, Role::kEvery, Role::kWhole) &&
                                                       (counted || Any(clause, Role::kFilm)));
    return all ? std::optional(position) : std::nullopt;
  }
  if (counted || !Any(clause, Role::kNumber) || Any(clause, Role::kOrdinal)) {
    return IsCounted(clause) ? std::optional(position) : std::nullopt;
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

// The words of a clause that has no subject, in case the film uses those very words.
std::vector<Term> ReadVagueTerms(std::string_view text, const Tokens& clause) {
  std::vector<Term> terms;
  const size_t lead = Find(clause, Role::kLine, Role::kSays, Role::kTopic, Role::kAttach);
  std::vector<Word> rest;
  for (size_t at = 0; at < clause.size(); ++at) {
    const Token& token = clause[at];
    if (token.Is(Role::kGeneric, Role::kExchange, Role::kOpening, Role::kEnding)) {
      terms.push_back(MakeTerm(text, token.words, Term::Kind::kWord));
    }
    if (at > lead && !token.Is(Role::kSays, Role::kTopic))
      rest.insert(rest.end(), token.words.begin(), token.words.end());
  }
  if (terms.empty() && !rest.empty() && Any(clause, Role::kLine, Role::kShot, Role::kScene)) {
    terms.push_back(MakeTerm(text, rest, Term::Kind::kQuote));
  }
  return terms;
}

// In "the first 5 seconds of the chase", the range is not one of the film.
std::optional<TimeRange> TakeWindow(Tokens& clause) {
  const size_t at = Find(clause, Role::kTimeRange);
  if (!Is(clause, at, Role::kHead) || !Is(clause, at + 1, Role::kOf)) return std::nullopt;
  const Tokens rest(clause.begin() + at + 1, clause.end());
  if (!Any(rest, Role::kContent, Role::kQuote, Role::kShot, Role::kScene)) return std::nullopt;
  const TimeRange window = clause[at].times;
  clause = rest;
  return window;
}

std::optional<Beside> TakeBeside(Tokens& clause) {
  const size_t at = Find(clause, Role::kAfter, Role::kBefore, Role::kUntil);
  if (at == clause.size()) return std::nullopt;
  const Tokens lead(clause.begin(), clause.begin() + at);
  const Tokens rest(clause.begin() + at + 1, clause.end());
  if (!Any(lead, Role::kEvery, Role::kFilm, Role::kShot, Role::kScene) ||
      std::ranges::any_of(lead, &Token::IsSubject) ||
      std::ranges::none_of(rest, &Token::IsSubject)) {
    return std::nullopt;
  }
  Beside beside{clause[at].Is(Role::kAfter), std::nullopt};
  if (!Any(lead, Role::kEvery, Role::kPlural) && Any(lead, Role::kShot, Role::kScene)) {
    beside.unit = Any(lead, Role::kShot) ? Unit::kShot : Unit::kScene;
  }
  clause = rest;
  return beside;
}

}  // namespace

Term MakeTerm(std::string_view text, const std::vector<Word>& words, Term::Kind kind) {
  const auto spelled = std::ranges::find_if(words, [](const Word& word) {
    return word.kind == Word::Kind::kLetters || word.kind == Word::Kind::kIdeograph;
  });
  return {.keys = Vocabulary::BuiltIn().KeysOf(words),
          .text = std::string(text.substr(words[0].begin, words.back().end - words[0].begin)),
          .kind = kind,
          .script = spelled == words.end() ? 0 : spelled->script};
}

Request ReadRequest(std::string_view text, Tokens clause, const Request* previous) {
  Request request;
  request.text = Excerpt(text, clause);
  request.window = TakeWindow(clause);
  request.beside = TakeBeside(clause);
  request.position = ReadPosition(clause, previous);
  if (!request.position || request.position->unit == Unit::kSecond)
    request.terms = ReadTerms(text, clause);
  request.any_line = !request.position && request.terms.empty() && Any(clause, Role::kLine) &&
                     Any(clause, Role::kEvery, Role::kOrdinal) &&
                     !Any(clause, Role::kTopic, Role::kSays, Role::kAttach);
  // "Trace Ann's journey".
  if (Any(clause, Role::kArc) && request.terms.size() == 2 && request.terms[1].IsCharacter() &&
      clause[0].Is(Role::kContent) && clause[1].Is(Role::kCharacter))
    request.terms.erase(request.terms.begin());
  request.cause = previous != nullptr && !request.position && request.terms.empty() &&
                  Any(clause, Role::kCause);
  request.vague = !request.position && request.terms.empty() && !request.any_line && !request.cause;
  if (request.vague) request.terms = ReadVagueTerms(text, clause);
  for (const Token& token : clause) {
    const Keys keys = Vocabulary::BuiltIn().KeysOf(token.words);
    request.wording.insert(request.wording.end(), keys.begin(), keys.end());
    if (token.Is(Role::kOrdinal)) request.occurrence = Count(token);
  }
  const size_t plural = Find(clause, Role::kPlural);
  // In "rejecting everything" the word is a part of the story.
  const size_t every = Find(clause, Role::kEvery);
  const bool told = every + 1 == clause.size() &&
                    clause[every].words[0].kind == Word::Kind::kLetters &&
                    Is(clause, every - 1, Role::kContent);
  request.every = (every < clause.size() && !told) ||
                  (!request.position && !request.vague && plural < clause.size() &&
                   request.occurrence == 0 && Find(clause, Role::kNumber) > plural);
  request.spoken = NamesSpeaker(clause);
  request.arc =
      Any(clause, Role::kArc) && request.terms.size() == 1 && request.terms[0].IsCharacter();
  if (Any(clause, Role::kExchange)) {
    request.extent = Request::Extent::kExchange;
  } else if ((Any(clause, Role::kLine) || (request.every && Any(clause, Role::kSays))) &&
             !Any(clause, Role::kShot, Role::kScene)) {
    request.extent = Request::Extent::kLine;
  }
  return request;
}

Request Join(const std::vector<Request>& parts) {
  Request whole = parts.front();
  for (const Request& part : std::span(parts).subspan(1)) {
    whole.text += part.joint + part.text;
    if (whole.vague && !part.vague) whole.terms.clear();
    if (whole.vague || !part.vague)
      whole.terms.insert(whole.terms.end(), part.terms.begin(), part.terms.end());
    whole.vague &= part.vague;
    whole.wording.insert(whole.wording.end(), part.wording.begin(), part.wording.end());
    whole.extent = std::max(whole.extent, part.extent);
    whole.every |= part.every;
    whole.cause &= part.terms.empty();
    whole.arc &= part.terms.empty() || part.vague;
  }
  return whole;
}

}  // namespace cineloom
