#include <limits>
#include <optional>

#include "agents/tokens.h"

namespace cineloom {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();

struct Amount {
  double seconds = 0;
  // Seconds in its last unit; 0 for a bare number.
  double unit = 0;
  bool clock = false;
  // The token after it.
  size_t end = 0;
};

double UnitAt(const Tokens& tokens, size_t at) {
  if (Is(tokens, at, Role::kSecond)) return 1;
  if (Is(tokens, at, Role::kMinute)) return 60;
  if (Is(tokens, at, Role::kShortMinute) && Is(tokens, at + 1, Role::kNumber, Role::kHalf))
    return 60;
  return Is(tokens, at, Role::kHour) ? 3600 : 0;
}

// One count with its unit: "20-second", "half a minute", "a minute and a half", "1:30".
std::optional<Amount> ReadCount(const Tokens& tokens, size_t at) {
  if (Is(tokens, at, Role::kClock)) return Amount{tokens[at].value, 1, true, at + 1};
  if (!Is(tokens, at, Role::kNumber, Role::kHalf, Role::kSingle)) return std::nullopt;
  const bool number = tokens[at].Is(Role::kNumber);
  double count = tokens[at].Is(Role::kHalf) ? 0.5 : 1;
  if (number) count = tokens[at].value;
  size_t end = at + 1;
  const bool half_first = Is(tokens, end, Role::kHalf);
  if (half_first || (Is(tokens, end, Role::kTo) && UnitAt(tokens, end + 1) > 0)) ++end;
  const double unit = UnitAt(tokens, end++);
  // "A second" is more often another one than a length.
  if (!number && unit <= 1) return std::nullopt;
  if (unit == 0) return Amount{count, 0, false, at + 1};
  const bool half_last = Is(tokens, end, Role::kHalf);
  if (half_first || half_last) count += 0.5;
  return Amount{count * unit, unit, false, half_last ? end + 1 : end};
}

// Adds ever smaller units: "1 minute and 30 seconds".
std::optional<Amount> ReadAmount(const Tokens& tokens, size_t at) {
  std::optional<Amount> amount = ReadCount(tokens, at);
  while (amount && amount->unit > 1) {
    const size_t next = amount->end + (Is(tokens, amount->end, Role::kAnd) ? 1 : 0);
    const std::optional<Amount> rest = ReadCount(tokens, next);
    if (!rest || rest->unit == 0 || rest->unit >= amount->unit) break;
    amount = Amount{amount->seconds + rest->seconds, rest->unit, false, rest->end};
  }
  return amount;
}

// "From 0:10 to 0:25" is a place in the film; "10 to 25 seconds" bounds the length.
bool MergeRange(Tokens& tokens, size_t& at, const Amount& first) {
  const bool between = Is(tokens, at - 1, Role::kBetween);
  if (!Is(tokens, first.end, Role::kTo) && !(between && Is(tokens, first.end, Role::kAnd))) {
    return false;
  }
  const size_t next =
      first.end + (Is(tokens, first.end + 1, Role::kOrdinalPrefix, Role::kArticle) ? 2 : 1);
  const bool led = Is(tokens, at - 1, Role::kSecond);
  const bool place = first.clock || led || Is(tokens, at - 1, Role::kFrom);
  std::optional<Amount> last = ReadAmount(tokens, next);
  if (place && first.unit > 0 && Is(tokens, next, Role::kEnding)) {
    last = Amount{kForever, 1, false, next + 1};
  }
  if (!last || (last->unit == 0 && !led)) return false;
  const double start = first.unit == 0 && !led ? first.seconds * last->unit : first.seconds;
  if (between || led) --at;
  Token& range = Merge(tokens, at, last->end, place ? Role::kTimeRange : Role::kLength);
  range.length = {std::nullopt, start, last->seconds};
  range.times = {start, last->seconds};
  return true;
}

// The nearest bound before `at`, as in "a maximum length of about"; `at` itself if there is none.
size_t FindBound(const Tokens& tokens, size_t at) {
  for (size_t back = 1; back <= 3; ++back) {
    if (Is(tokens, at - back, Role::kAtMost, Role::kAtLeast)) return at - back;
    if (!Is(tokens, at - back, Role::kOf, Role::kStop, Role::kRoughly, Role::kColon)) break;
  }
  return at;
}

void MergeLength(Tokens& tokens, size_t& at, const Amount& amount) {
  size_t begin = FindBound(tokens, at);
  size_t end = amount.end;
  Roles bound = tokens[begin].roles;
  if (begin == at && Is(tokens, end, Role::kAtMost, Role::kAtLeast) &&
      !Is(tokens, end + 1, Role::kNumber)) {
    bound = tokens[end++].roles;
  }
  // "Not over" turns the bound around.
  const bool negated = begin < at && Is(tokens, begin - 1, Role::kNo);
  if (negated || (begin == at && Is(tokens, at - 1, Role::kRoughly))) --begin;
  at = begin;
  Length& length = Merge(tokens, begin, end, Role::kLength).length;
  if (!bound.Has(Role::kAtMost, Role::kAtLeast)) {
    length.target = amount.seconds;
  } else {
    (bound.Has(Role::kAtMost) != negated ? length.max : length.min) = amount.seconds;
  }
}

// "The first 10 seconds", "the last minute". The range keeps Role::kHead, to tell it from others.
bool MergeEnd(Tokens& tokens, size_t at) {
  if (!tokens[at].Is(Role::kHead, Role::kTail)) return false;
  std::optional<Amount> amount = ReadAmount(tokens, at + 1);
  if (const double unit = UnitAt(tokens, at + 1);
      unit > 1 || (unit > 0 && Is(tokens, at + 2, Role::kOf)))
    amount = Amount{unit, unit, false, at + 2};
  // In "it should last 10 seconds", the word is a verb.
  const bool verb = tokens[at].Is(Role::kTail) &&
                    tokens[at].words[0].kind == Word::Kind::kLetters &&
                    Is(tokens, at - 1, Role::kStop, Role::kTo) &&
                    !Is(tokens, amount ? amount->end : at, Role::kOf);
  if (!amount || amount->unit == 0 || verb) return false;
  const TimeRange times = tokens[at].Is(Role::kTail) ? TimeRange{-amount->seconds, kForever}
                                                     : TimeRange{0, amount->seconds};
  Token& range = Merge(tokens, at, amount->end, Role::kTimeRange);
  range.roles.Add(Role::kHead);
  range.times = times;
  return true;
}

// "The second half", "the last third", "the fifth minute".
bool MergePart(Tokens& tokens, size_t at) {
  if (!tokens[at].Is(Role::kOrdinal, Role::kHead, Role::kTail) ||
      Is(tokens, at - 1, Role::kNumber) || at + 1 == tokens.size()) {
    return false;
  }
  double nth = tokens[at].Is(Role::kTail) ? -1 : 1;
  if (tokens[at].Is(Role::kOrdinal)) nth = tokens[at].value;
  const Token& unit = tokens[at + 1];
  double parts =
      unit.Is(Role::kOrdinal) && unit.value > 2 && Is(tokens, at + 2, Role::kOf) ? unit.value : 0;
  if (unit.Is(Role::kHalf) && UnitAt(tokens, at + 2) == 0) parts = 2;
  if (unit.Is(Role::kQuarter)) parts = 4;
  if (nth < 0) nth += parts + 1;
  if (nth < 1 || (parts == 0 ? nth < 2 || !unit.Is(Role::kMinute) : nth > parts)) return false;
  const double each = parts == 0 ? 60 : 1 / parts;
  Token& range = Merge(tokens, at, at + 2, Role::kTimeRange);
  range.roles.Add(Role::kHead);
  range.times = {(nth - 1) * each, nth * each, parts > 0};
  return true;
}

// "Everything after 1:30". "The film up to 20 seconds" is a length.
bool MergeSide(Tokens& tokens, size_t& at, const Amount& amount) {
  const bool after = Is(tokens, at - 1, Role::kAfter);
  const bool before =
      Is(tokens, at - 1, Role::kBefore) || (amount.clock && Is(tokens, at - 1, Role::kUntil));
  if (!(after || before) || !Is(tokens, at - 2, Role::kEvery, Role::kFilm, Role::kTitle))
    return false;
  Merge(tokens, --at, amount.end, Role::kTimeRange).times =
      after ? TimeRange{amount.seconds, kForever} : TimeRange{0, amount.seconds};
  return true;
}

bool IsAspectRatio(const Token& token) {
  std::string text;
  for (const Word& word : token.words) text += word.text;
  return text == "16:9" || text == "9:16" || text == "4:3" || text == "1:1" || text == "4:5";
}

}  // namespace

void MergeTimes(Tokens& tokens) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (MergePart(tokens, at) || MergeEnd(tokens, at)) continue;
    const std::optional<Amount> amount = ReadAmount(tokens, at);
    if (!amount || MergeRange(tokens, at, *amount) || amount->unit == 0) continue;
    if (IsAspectRatio(tokens[at])) {
      tokens[at].roles = Roles(Role::kEffect);
    } else if (!MergeSide(tokens, at, *amount)) {
      MergeLength(tokens, at, *amount);
    }
  }
}

}  // namespace cineloom
