#include "agents/clauses.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

namespace cineloom {
namespace {

using Link = Clause::Link;
using Place = Clause::Place;

class Splitter {
 public:
  explicit Splitter(const Tokens& tokens) : tokens_(tokens) {}

  std::vector<Clause> Run() && {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (!ReadSeparator(at) && !ReadLimit(at) && !ReadOrder(at) && !ReadExclusion(at)) {
        open_.tokens.push_back(tokens_[at]);
      }
    }
    Break(Link::kComma);
    return std::move(clauses_);
  }

 private:
  bool HasSubject() const {
    return std::ranges::any_of(open_.tokens, [](const Token& token) {
      return token.IsSubject() || token.Is(Role::kTimeRange, Role::kOrdinal, Role::kExchange,
                                           Role::kOpening, Role::kEnding);
    });
  }

  bool EndsClause(size_t at) const {
    return at + 1 == tokens_.size() ||
           Is(tokens_, at + 1, Role::kComma, Role::kColon, Role::kAnd, Role::kThen);
  }

  // Ends the open clause. An empty one hands its link and place on, as in "and then, finally,".
  void Break(Link link) {
    if (open_.tokens.empty()) {
      open_.link = std::max(open_.link, link);
      return;
    }
    if (link != Link::kAnd) link = std::exchange(after_comma_, std::nullopt).value_or(link);
    clauses_.push_back(std::exchange(open_, {}));
    open_.link = link;
    open_.excluded = clauses_.back().excluded && link == Link::kAnd;
  }

  // Chinese tells a story with the same short words that give the order of an edit. Those that give
  // an order start their clauses, if there are any, and come in pairs.
  bool IsPartOfStory(size_t at) const {
    const Token& token = tokens_[at];
    if (!token.Is(Role::kNarrative)) return false;
    // "再等两年" goes on with the story, unless something was to come first.
    if (token.Is(Role::kThen) && !Any(tokens_, Role::kOpen) &&
        !Any(tokens_, Role::kShot, Role::kLine) && CountSubjects(0, at) > 3) {
      return true;
    }
    if (token.Is(Role::kEarlier)) return Is(tokens_, at - 1, Role::kPronoun, Role::kCharacter);
    if (HasSubject() && Any(tokens_, Role::kComma) &&
        Find(tokens_, Role::kComma) + 1 < tokens_.size())
      return true;
    const auto orders = [&](const Token& other) {
      const size_t place = &other - tokens_.data();
      return place != at && other.Is(Role::kOpen, Role::kThen, Role::kClose) &&
             (!other.Is(Role::kNarrative) || place == 0 ||
              Is(tokens_, place - 1, Role::kComma, Role::kColon));
    };
    return !token.Is(Role::kThen) && at > 0 && std::ranges::none_of(tokens_, orders) &&
           !Any(tokens_, Role::kShot, Role::kLine);
  }

  bool ReadSeparator(size_t at) {
    const Token& token = tokens_[at];
    // A dash that starts a line is a bullet.
    const bool bullet = token.Is(Role::kTo) && at > 0 && tokens_[at - 1].words[0].text == "\n";
    // In "before it falls" the pronoun is a subject.
    if (HasSubject() && token.words.back().text == "it" && token.Is(Role::kEarlier, Role::kThen) &&
        Is(tokens_, at + 1, Role::kContent, Role::kStop, Role::kEvery)) {
      if (!token.Is(Role::kEarlier)) return false;
      Break(Link::kComma);
      open_.limit = true;
    } else if (token.Is(Role::kEarlier) && HasSubject() && Is(tokens_, at + 1, Role::kStopThere)) {
      open_.limit = true;  // "撞上之前就切".
    } else if (token.Is(Role::kEarlier) && HasSubject() && EndsClause(at) && !clauses_.empty()) {
      open_.link = Link::kEarlier;  // "B, but put A before it".
    } else if ((token.Is(Role::kThen, Role::kEarlier) && !IsPartOfStory(at)) || bullet) {
      Break(token.Is(Role::kEarlier) ? Link::kEarlier : Link::kThen);
      open_.excluded = false;
      return !token.Is(Role::kFlashback, Role::kEffect);  // These say more than the order.
    } else if (token.Is(Role::kColon)) {
      // The colon of `title: "..."` joins.
      if (Is(tokens_, at - 1, Role::kEffect, Role::kDressing, Role::kSays)) return false;
      Break(Link::kColon);
    } else if (token.Is(Role::kComma)) {
      const bool list = open_.excluded && !clauses_.empty() && token.words[0].text == "," &&
                        Is(tokens_, at + 1, Role::kNumber, Role::kContent, Role::kCharacter);
      Break(list ? Link::kAnd : Link::kComma);
    } else if (token.Is(Role::kAnd)) {
      Break(Link::kAnd);
    } else {
      return false;
    }
    return true;
  }

  // "First", "second", "last" and "next" give an order only at the edge of a clause.
  bool IsOrderWord(size_t at) const {
    if (!tokens_[at].Is(Role::kOrdinal, Role::kNext) ||
        Is(tokens_, at - 1, Role::kArticle, Role::kPronoun)) {
      return false;
    }
    if (HasSubject()) return EndsClause(at);
    if (Is(tokens_, at + 1, Role::kShot, Role::kScene)) {
      return Is(tokens_, at + 2, Role::kNumber, Role::kNumberSign);
    }
    if (Is(tokens_, at + 1, Role::kNumber)) return !Is(tokens_, at + 2, Role::kShot, Role::kScene);
    // In "third, then first", the words are the subjects themselves.
    const size_t next = at + (Is(tokens_, at + 1, Role::kComma, Role::kColon) ? 2 : 1);
    return next < tokens_.size() && !tokens_[next].Is(Role::kThen, Role::kAnd, Role::kOrdinal);
  }

  size_t CountSubjects(size_t begin, size_t end) const {
    return std::count_if(tokens_.begin() + begin, tokens_.begin() + end,
                         std::mem_fn(&Token::IsSubject));
  }

  // Whether the "before" or "after" at `at` tells when something happens, not when it is to play.
  bool TellsTime(size_t at) const {
    constexpr size_t kMostSubjectsOfName = 3;
    size_t begin = at;
    while (begin > 0 && tokens_[begin - 1].words[0].text != "." &&
           !tokens_[begin - 1].Is(Role::kThen))
      --begin;
    size_t end = at;
    while (!EndsClause(end)) ++end;
    const Tokens left(tokens_.begin() + begin, tokens_.begin() + at);
    const Tokens right(tokens_.begin() + at + 1, tokens_.begin() + end + 1);
    if (Any(left, Role::kPlacing) ||
        Any(right, Role::kLine, Role::kShot, Role::kScene, Role::kExchange, Role::kTimeRange))
      return false;
    const size_t subjects = CountSubjects(begin, at);
    return subjects > kMostSubjectsOfName ||
           (subjects == kMostSubjectsOfName && Is(right, 0, Role::kContent)) ||
           (subjects > 1 && Any(left, Role::kCharacter) &&
            !Any(left, Role::kLine, Role::kShot, Role::kScene) && !Any(right, Role::kCharacter)) ||
           (subjects > 0 && Is(right, 0, Role::kStop) && !Is(right, 0, Role::kSingle));
  }

  bool ReadLimit(size_t at) {
    const Token& token = tokens_[at];
    const bool limit = token.Is(Role::kShortOf) || (token.Is(Role::kBefore) && TellsTime(at));
    const bool goal = token.Is(Role::kUntil) && CountSubjects(0, at) > 0 &&
                      !Is(tokens_, at + 1, Role::kNumber, Role::kShot, Role::kScene);
    if ((!limit && !goal) || EndsClause(at)) return false;
    Break(Link::kComma);
    open_.limit = limit;
    open_.goal = goal;
    return true;
  }

  bool ReadBeforeOrAfter(size_t at) {
    const Token& token = tokens_[at];
    // "Runs after him" gives no order.
    if (EndsClause(at) || (tokens_[at + 1].Is(Role::kStop) && EndsClause(at + 1))) return false;
    if (TellsTime(at)) return false;
    const bool after = token.Is(Role::kAfter);
    if (HasSubject() || (open_.tokens.empty() && !clauses_.empty() && !CommaFollows(at))) {
      Break(after ? Link::kEarlier : Link::kThen);
      return true;
    }
    // "After A, B" says at the comma what "B after A" says at once.
    if (!CommaFollows(at)) return false;
    after_comma_ = after ? Link::kThen : Link::kEarlier;
    return true;
  }

  bool ReadOrder(size_t at) {
    const Token& token = tokens_[at];
    if (token.Is(Role::kAfter, Role::kBefore)) return ReadBeforeOrAfter(at);
    if ((!token.Is(Role::kOpen, Role::kClose) && !IsOrderWord(at)) || IsPartOfStory(at))
      return false;
    const bool trailing = HasSubject() && EndsClause(at);
    if (!trailing) Break(Link::kComma);
    open_.closed = trailing;
    if (token.Is(Role::kOpen) || token.value == 1) {
      open_.place = Place::kFirst;
    } else if (token.Is(Role::kClose) || token.value < 0) {
      open_.place = Place::kLast;
    } else {
      open_.link = std::max(open_.link, Link::kThen);
    }
    open_.excluded = false;
    return !(trailing && token.Is(Role::kEarly, Role::kLate));  // It may mean the film's end, too.
  }

  // Whether a comma, and no order word, leads from the clause at `at` to another.
  bool CommaFollows(size_t at) const {
    for (++at; at + 1 < tokens_.size() && !tokens_[at].Is(Role::kThen); ++at) {
      if (tokens_[at].Is(Role::kComma)) return !tokens_[at + 1].Is(Role::kThen, Role::kAnd);
    }
    return false;
  }

  bool ReadExclusion(size_t at) {
    const bool leading = tokens_[at].Is(Role::kNo) && open_.tokens.empty() && !EndsClause(at) &&
                         !(tokens_[at].Is(Role::kNarrative) && Is(tokens_, at - 1, Role::kAnd));
    // The "but" of "all shots but the last".
    const bool but = at > 0 && tokens_[at - 1].Is(Role::kComma) && !clauses_.empty() &&
                     tokens_[at - 1].words[0].kind == Word::Kind::kLetters &&
                     tokens_[at].Is(Role::kArticle, Role::kShot, Role::kContent) &&
                     std::ranges::any_of(clauses_.back().tokens,
                                         [](const Token& token) { return token.Is(Role::kEvery); });
    // "Leaves without paying" and "叫他不要走" tell of the story.
    const bool told =
        HasSubject() && (tokens_[at].words[0].kind == Word::Kind::kIdeograph
                             ? tokens_[at].Is(Role::kNo)
                             : Is(tokens_, at + 1, Role::kContent, Role::kGeneric, Role::kSays) &&
                                   tokens_[at + 1].words[0].text.ends_with("ing"));
    if (told) return false;
    if (!leading && !but && !tokens_[at].Is(Role::kWithout)) return false;
    Break(Link::kComma);
    open_.excluded = true;
    return !but;
  }

  const Tokens& tokens_;
  std::vector<Clause> clauses_;
  Clause open_;
  std::optional<Link> after_comma_;
};

}  // namespace

std::vector<Clause> SplitClauses(const Tokens& tokens) { return Splitter(tokens).Run(); }

}  // namespace cineloom
