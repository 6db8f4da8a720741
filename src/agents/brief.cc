#include "agents/brief.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "agents/clauses.h"
#include "agents/request.h"

namespace cineloom {
namespace {

using Link = Clause::Link;
using Place = Clause::Place;

void Update(Length& length, const Length& more) {
  if (more.target) length.target = more.target;
  if (more.min) length.min = more.min;
  if (more.max) length.max = more.max;
}

// Where the request for the effect or dressing at `at` starts, if it is one.
std::optional<size_t> FindOperationStart(const Clause& clause, size_t at, bool first_clause) {
  const Tokens& tokens = clause.tokens;
  const bool effect = tokens[at].Is(Role::kEffect);
  // "The film's own title card" is footage.
  if (Is(tokens, at - 1, Role::kOwn)) return std::nullopt;
  for (size_t back = 1; back <= std::min<size_t>(at, 5); ++back) {
    if (tokens[at - back].Is(Role::kAttach)) {
      // "The shot with the song" has no other subject.
      const bool subject =
          !effect && Is(tokens, at - back - 1, Role::kShot, Role::kScene) &&
          std::ranges::none_of(tokens.begin(), tokens.begin() + at, &Token::IsSubject) &&
          !Any(tokens, Role::kOrdinal, Role::kEvery);
      return subject ? std::nullopt : std::optional(at - back);
    }
    if (!effect && tokens[at - back].Is(Role::kTopic, Role::kSays)) return std::nullopt;
  }
  const bool aside = !first_clause && clause.link < Link::kColon && at < 3 &&
                     !Is(tokens, at + 1, Role::kContent) &&
                     !tokens[0].Is(Role::kArticle, Role::kNumber);
  if (aside || clause.excluded) return 0;
  if (effect || Is(tokens, at + 1, Role::kQuote, Role::kColon)) return at;
  return std::nullopt;
}

// "Shot 2 three times", but not "he knocks three times".
int TakeRepeats(Tokens& tokens) {
  constexpr double kMostPlays = 1e6;  // Fits an int, and is refused later.
  const size_t last = tokens.size() - 1;
  const bool counted = Is(tokens, last, Role::kTimes) && Is(tokens, last - 1, Role::kNumber);
  if (!counted && !Is(tokens, last, Role::kTwice)) return 1;
  const Tokens rest(tokens.begin(), tokens.end() - (counted ? 2 : 1));
  const bool of_footage = Any(rest, Role::kLine, Role::kShot, Role::kScene) &&
                          !Any(rest, Role::kTopic, Role::kAttach, Role::kOf, Role::kSays);
  if (Any(rest, Role::kContent, Role::kCharacter) && !of_footage) return 1;
  const double plays = counted ? std::clamp(tokens[last - 1].value, 1.0, kMostPlays) : 2;
  tokens = rest;
  return static_cast<int>(plays);
}

class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text) {}

  Brief Run(std::vector<Clause> clauses) && {
    for (size_t i = 0; i < clauses.size(); ++i) {
      const Link next = i + 1 < clauses.size() ? clauses[i + 1].link : Link::kComma;
      // In "left, then up, then down" even a stop word is a subject.
      const bool enclosed = (i == 0 || clauses[i].link == Link::kThen) &&
                            (next == Link::kThen || (i > 0 && i + 1 == clauses.size()));
      if (enclosed && clauses[i].tokens.size() == 1 && clauses[i].tokens[0].Is(Role::kStop) &&
          !clauses[i].tokens[0].Is(Role::kCause)) {
        clauses[i].tokens[0].roles = Roles(Role::kGeneric);
      }
      Read(clauses[i], i == 0, next);
    }
    if (!fallback_ && !brief_.exclusions.empty()) {
      Request& all = fallback_.emplace().stage.parts.emplace_back();
      all.text = text_;
      all.position.emplace();
    }
    if (drafts_.empty() && fallback_) drafts_.push_back(*fallback_);
    GatherHeading();
    DropHeading();
    ShareDescription();
    SettleLengths();
    SettleReversal();
    Arrange();
    return std::move(brief_);
  }

 private:
  struct Draft {
    Stage stage;
    Link link = Link::kComma;
    Place place = Place::kAnywhere;
    // Its length is worded as its own: "5 seconds of", "for 5 seconds".
    bool own_length = false;
    // Stated in a clause of its own just after it, which may speak of the whole edit.
    Length length_after;
    // A colon follows it.
    bool heading = false;
    // Its own clause names its films.
    bool own_films = false;
    // It is a number that goes on with the list before it, as in "shots 3, 1".
    bool listed = false;
    // Takes no more parts.
    bool closed = false;
  };

  void Read(Clause& clause, bool first, Link next) {
    Draft draft;
    TakeOperations(clause, first);
    TakeLength(clause.tokens, draft);
    draft.stage.plays = TakeRepeats(clause.tokens);
    const bool reverse = TakeOrder(clause.tokens);
    const bool leading = TakeFilms(clause.tokens, draft.stage.films);
    if (clause.excluded) {
      Exclude(clause, draft);
      return;
    }

    if (clause.limit && !drafts_.empty()) {
      Update(brief_.length, draft.stage.length);
      drafts_.back().stage.limit = Excerpt(text_, clause.tokens);
      return;
    }

    const Request* previous = drafts_.empty() ? nullptr : &drafts_.back().stage.parts.back();
    Request request = ReadRequest(text_, clause.tokens, previous);
    request.leads_up = clause.goal;
    link_ = std::max(link_, clause.link);
    if (clause.place != Place::kAnywhere) place_ = clause.place;
    if (request.vague && !drafts_.empty() && AddToLastStage(clause, draft, next)) return;
    if (leading || request.vague) UseFilms(draft.stage.films, request.vague);
    draft.own_films = !draft.stage.films.empty();
    draft.listed = request.position && previous != nullptr && previous->position &&
                   link_ < Link::kColon &&
                   !Any(clause.tokens, Role::kShot, Role::kScene, Role::kTimeRange);
    if (draft.listed) ShareFilms(draft);
    if (draft.stage.films.empty()) draft.stage.films = films_;
    if (reverse) reversed_after_ = drafts_.size() + (request.vague ? 0 : 1);

    const bool chained = clause.link >= Link::kThen || next >= Link::kThen;
    if (request.vague && (!chained || request.terms.empty())) {
      if (chained && Any(clause.tokens, Role::kShot, Role::kScene, Role::kLine))
        brief_.unused.push_back(request.text);
      ReadAside(clause, std::move(request), std::move(draft), reverse);
      return;
    }
    draft.link = std::exchange(link_, Link::kAnd);
    draft.place = std::exchange(place_, Place::kAnywhere);
    draft.heading = next == Link::kColon;
    draft.closed = clause.closed || request.position;
    const size_t begin = clause.tokens.front().words.front().begin;
    request.joint = text_.substr(stage_end_, begin - stage_end_);
    stage_end_ = clause.tokens.back().words.back().end;
    draft.stage.parts.push_back(std::move(request));
    Add(std::move(draft));
  }

  void Add(Draft draft) {
    Draft* last = drafts_.empty() ? nullptr : &drafts_.back();
    if (last == nullptr || draft.link >= Link::kColon || draft.place != Place::kAnywhere ||
        draft.stage.parts[0].position || last->closed || draft.stage.films != last->stage.films ||
        draft.stage.length.stated() || draft.stage.plays != last->stage.plays ||
        draft.stage.parts[0].beside) {
      drafts_.push_back(std::move(draft));
      return;
    }
    last->stage.parts.push_back(std::move(draft.stage.parts[0]));
    last->heading = draft.heading;
  }

  // Takes what a clause without a subject says of the stage before it. True if that was all.
  bool AddToLastStage(const Clause& clause, Draft& aside, Link next) {
    Draft& last = drafts_.back();
    last.stage.plays = std::max(last.stage.plays, aside.stage.plays);
    if (aside.stage.length.stated() && next != Link::kColon && clause.link < Link::kThen) {
      Update(last.length_after, std::exchange(aside.stage.length, {}));
      last.closed = true;
    }
    // "Shot 1 of X and of Y".
    if (clause.link != Link::kAnd || !last.own_films || aside.stage.films.empty()) return false;
    for (Draft& draft : std::views::reverse(drafts_)) {
      std::ranges::copy(aside.stage.films, std::back_inserter(draft.stage.films));
      if (!draft.listed) break;
    }
    link_ = Link::kAnd;
    return true;
  }

  // A clause without a subject speaks of the whole edit. If no other has one, "the film, backwards"
  // or "everything but ..." means all shots.
  void ReadAside(const Clause& clause, Request request, Draft draft, bool reverse) {
    Update(brief_.length, draft.stage.length);
    if (fallback_) fallback_->stage.plays = std::max(fallback_->stage.plays, draft.stage.plays);
    const bool all = Any(clause.tokens, Role::kEvery, Role::kWhole) || reverse ||
                     (!draft.stage.films.empty() && draft.stage.length.stated());
    if (Any(clause.tokens, Role::kDigest) && !draft.stage.films.empty()) {
      request.digest = true;
      request.terms.clear();
    } else if (all && !Any(clause.tokens, Role::kSays, Role::kLine, Role::kExchange)) {
      request.position.emplace();
      request.terms.clear();
    } else if (request.terms.empty() || fallback_) {
      return;
    }
    draft.stage.length = {};
    draft.stage.parts = {std::move(request)};
    fallback_ = std::move(draft);
  }

  void Exclude(const Clause& clause, const Draft& draft) {
    Update(brief_.length, draft.stage.length);
    const Request* previous = brief_.exclusions.empty() ? nullptr : &brief_.exclusions.back();
    if (previous == nullptr && !drafts_.empty()) previous = &drafts_.back().stage.parts.back();
    Request request = ReadRequest(text_, clause.tokens, previous);
    // "All of Ann's lines, none of Bo's".
    if (previous != nullptr &&
        (previous->spoken || (previous->every && previous->terms.size() == 1)) &&
        request.terms.size() == 1 && request.terms[0].IsCharacter()) {
      request.spoken = true;
      request.extent = previous->extent;
    }
    if (!request.text.empty()) brief_.exclusions.push_back(std::move(request));
  }

  void TakeOperations(Clause& clause, bool first) {
    Tokens& tokens = clause.tokens;
    // "Cards 'One' and 'Two'".
    if (std::exchange(listing_texts_, false) && clause.link < Link::kColon && tokens.size() == 1 &&
        tokens[0].Is(Role::kQuote)) {
      brief_.operations.back() += ", " + Excerpt(text_, std::exchange(tokens, {}));
      listing_texts_ = true;
    }
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (!tokens[at].Is(Role::kEffect, Role::kDressing)) continue;
      if (tokens[at].Is(Role::kThen)) {  // "Dissolve to the chase".
        brief_.operations.push_back(Excerpt(text_, std::span(tokens).subspan(at, 1)));
        tokens.erase(tokens.begin() + at--);
        continue;
      }
      const std::optional<size_t> begin = FindOperationStart(clause, at, first);
      if (!begin) {
        tokens[at].roles = Roles(Role::kContent);
        continue;
      }
      // The subject may still follow, as in "add music to the chase".
      size_t end = at + 1;
      while (end < tokens.size() &&
             (!tokens[end].Is(Role::kOf, Role::kArticle) || Is(tokens, end + 1, Role::kQuote) ||
              Is(tokens, end - 1, Role::kBetween, Role::kSource))) {
        ++end;
      }
      if (!drafts_.empty() && *begin == 0 && clause.link < Link::kThen) end = tokens.size();
      const auto taken = std::span(tokens).subspan(*begin, end - *begin);
      brief_.operations.push_back((clause.excluded ? "without " : "") + Excerpt(text_, taken));
      listing_texts_ = end == tokens.size() && taken.back().Is(Role::kQuote);
      tokens.erase(tokens.begin() + *begin, tokens.begin() + end);
      at = *begin - 1;
    }
  }

  void TakeLength(Tokens& tokens, Draft& draft) {
    for (size_t at = 0; (at = Find(tokens, Role::kLength)) < tokens.size();) {
      const bool lone_each = Any(tokens, Role::kEach) &&
                             std::ranges::none_of(tokens, &Token::IsSubject) &&
                             !Is(tokens, at + 1, Role::kOf) && !drafts_.empty();
      const bool each =
          lone_each || Is(tokens, at + 1, Role::kEach) || Is(tokens, at - 1, Role::kEach) ||
          (Is(tokens, at + 1, Role::kOf, Role::kFrom) && Is(tokens, at + 2, Role::kEach));
      Length& plain = Any(tokens, Role::kTotal) ? brief_.length : draft.stage.length;
      const bool films = Is(tokens, Find(tokens, Role::kEach) + 1, Role::kFilm);
      Length& of_each = films ? brief_.length_of_each_film : brief_.length_of_each;
      Update(each ? of_each : plain, tokens[at].length);
      draft.own_length = Is(tokens, at + 1, Role::kOf) || Is(tokens, at - 1, Role::kOf);
      tokens.erase(tokens.begin() + at);
    }
  }

  // Returns whether the clause asks for a reversal.
  bool TakeOrder(Tokens& tokens) {
    if (Any(tokens, Role::kChronological)) brief_.order = Brief::Order::kChronological;
    return Any(tokens, Role::kReverse);
  }

  // Returns whether a film is named ahead of the subject, as in "from X, take ...".
  bool TakeFilms(Tokens& tokens, std::vector<std::string>& films) {
    const bool leading = Find(tokens, Role::kTitle) < Find(tokens, Role::kContent, Role::kNumber) &&
                         Is(tokens, Find(tokens, Role::kTitle) - 1, Role::kSource);
    const bool counted = !Any(tokens, Role::kContent, Role::kSays, Role::kLine) &&
                         Any(tokens, Role::kNumber, Role::kOrdinal, Role::kTimeRange, Role::kWhole);
    for (size_t at = 0; at < tokens.size(); ++at) {
      Token& token = tokens[at];
      if (!token.Is(Role::kTitle) ||
          (token.Is(Role::kQuote) && Is(tokens, at - 1, Role::kSays, Role::kLine))) {
        continue;
      }
      // A film that is named after its hero, or its subject, may mean either.
      const bool alone = token.words.size() > 1 &&
                         std::ranges::count_if(tokens, &Token::IsSubject) == 1 &&
                         (tokens.size() == 1 || Any(tokens, Role::kReverse, Role::kDigest));
      const bool hero = token.Is(Role::kCharacter) && !counted && !alone &&
                        !Is(tokens, at - 1, Role::kSource) && !Is(tokens, at + 1, Role::kFilm);
      std::ranges::copy(token.films, std::back_inserter(hero ? brief_.films : films));
      token.roles = Roles(hero ? Role::kCharacter : Role::kFilm);
      if (!hero && !Is(tokens, at - 1, Role::kSource) &&
          Any(tokens, Role::kShot, Role::kScene, Role::kLine)) {
        token.roles.Add(Role::kGeneric);
      }
    }
    brief_.films.insert(brief_.films.end(), films.begin(), films.end());
    return leading;
  }

  // The films hold for the stages to come and, if named `apart`, for earlier ones that have none.
  void UseFilms(const std::vector<std::string>& films, bool apart) {
    if (films.empty()) return;
    if (films_since_ != drafts_.size()) films_.clear();
    films_since_ = drafts_.size();
    films_.insert(films_.end(), films.begin(), films.end());
    for (Draft& draft : drafts_) {
      if (apart && draft.stage.films.empty()) draft.stage.films = films;
    }
  }

  // A film that is named at either end of a list of numbers holds for all of them.
  void ShareFilms(Draft& draft) {
    if (!draft.own_films) {
      draft.stage.films = drafts_.back().stage.films;
      return;
    }
    for (auto earlier = drafts_.rbegin(); earlier != drafts_.rend() && !earlier->own_films;
         ++earlier) {
      earlier->stage.films = draft.stage.films;
      if (!earlier->listed) return;
    }
  }

  // All that stands before the colon of a list of stages is its heading.
  void GatherHeading() {
    const auto last = std::ranges::find_if(drafts_, &Draft::heading);
    const auto is_stage = [](const Draft& draft) {
      return draft.stage.parts[0].position || draft.link == Link::kThen;
    };
    // "Ann out for blood. First A, then B".
    if (last == drafts_.end() && drafts_.size() > 2 && !is_stage(drafts_[0]) &&
        drafts_[0].place == Place::kAnywhere && drafts_[1].place == Place::kFirst &&
        drafts_[1].link == Link::kComma && !drafts_[1].closed && drafts_[2].link == Link::kThen &&
        drafts_[1].stage.parts[0].joint.starts_with('.')) {
      drafts_[0].heading = true;
    }
    if (last == drafts_.begin() || drafts_.end() - last < 3 ||
        std::any_of(drafts_.begin(), last, is_stage))
      return;
    drafts_[0].heading = true;
    drafts_.erase(drafts_.begin() + 1, last + 1);
  }

  // "Both confessing, Ann first and then Bo" asks for Ann confessing and Bo confessing.
  void ShareDescription() {
    const auto only_names = [](const Draft& draft) {
      const Request whole = Join(draft.stage.parts);
      return !whole.position && !whole.every && !whole.terms.empty() &&
             std::ranges::all_of(whole.terms, &Term::IsCharacter);
    };
    if (drafts_.size() < 3 || drafts_[1].place != Place::kFirst || only_names(drafts_[0]) ||
        !std::all_of(drafts_.begin() + 1, drafts_.end(), only_names)) {
      return;
    }
    Request shared = Join(drafts_[0].stage.parts);
    shared.joint = ": ";
    drafts_.erase(drafts_.begin());
    for (Draft& draft : drafts_) draft.stage.parts = {Join({Join(draft.stage.parts), shared})};
  }

  // "Three tries: A, B and C" has a stage for each.
  void SplitCountedList() {
    const Tokens heading = Tokenize(Join(drafts_[0].stage.parts).text, Names());
    const size_t at = Find(heading, Role::kNumber, Role::kSeveral);
    if (drafts_.size() > 2 || at == heading.size()) return;
    constexpr double kLongerThanAnyList = 1e6;
    const auto count = static_cast<size_t>(
        heading[at].Is(Role::kNumber) ? std::clamp(heading[at].value, 0.0, kLongerThanAnyList) : 2);
    const Draft list = drafts_[1];
    for (const bool at_commas : {true, false}) {
      std::vector<Draft> items;
      for (const Request& part : list.stage.parts) {
        const bool comma =
            part.joint.find(',') != std::string::npos || part.joint.find("，") != std::string::npos;
        if (items.empty() || comma || !at_commas) items.emplace_back(list).stage.parts.clear();
        items.back().stage.parts.push_back(part);
      }
      if (items.size() != count) continue;
      drafts_.pop_back();
      drafts_.insert(drafts_.end(), items.begin(), items.end());
      return;
    }
  }

  // In "Two rescues: A, then B" the first words only announce the others.
  void DropHeading() {
    if (drafts_.size() < 2 || !drafts_[0].heading || drafts_[0].stage.parts[0].position) return;
    SplitCountedList();
    Stage& heading = drafts_[0].stage;
    Stage& next = drafts_[1].stage;
    Update(brief_.length, heading.length);
    const Request announced = Join(heading.parts);
    if (drafts_.size() > 2 || next.parts[0].position ||
        (next.parts.size() > 2 && std::ranges::all_of(next.parts, [](const Request& part) {
           return part.terms.size() < 3;
         }))) {
      if (std::ranges::none_of(announced.terms, &Term::IsCharacter))
        brief_.unused.push_back(announced.text);
      for (Draft& draft : drafts_) draft.stage.heading = announced.text;
    } else {
      heading.parts.push_back(next.parts[0]);
      next.parts[0] = Join(heading.parts);
    }
    drafts_.erase(drafts_.begin());
    if (reversed_after_ && *reversed_after_ > 0) --*reversed_after_;
  }

  // A single length is that of the whole edit, unless it clearly belongs to its stage.
  void SettleLengths() {
    const auto follows = [](const Draft& draft) { return draft.length_after.stated(); };
    if (!drafts_.empty() && std::any_of(drafts_.begin(), drafts_.end() - 1, follows)) {
      for (Draft& draft : drafts_) Update(draft.stage.length, draft.length_after);
      return;
    }
    if (!drafts_.empty()) Update(brief_.length, drafts_.back().length_after);
    const auto stated = [](const Draft& draft) { return draft.stage.length.stated(); };
    if (std::ranges::count_if(drafts_, stated) != 1) return;
    const auto draft = std::ranges::find_if(drafts_, stated);
    if (draft->own_length && drafts_.size() > 1 && draft != drafts_.begin()) return;
    Update(brief_.length, std::exchange(draft->stage.length, {}));
  }

  void SettleReversal() {
    if (!reversed_after_ || drafts_.empty()) return;
    Stage& nearest = drafts_[std::clamp<size_t>(*reversed_after_, 1, drafts_.size()) - 1].stage;
    const Request& request = nearest.parts.back();
    const bool many = request.position ? request.position->numbers.size() != 1 : request.every;
    const bool spelled_out = std::ranges::any_of(
        drafts_, [](const Draft& draft) { return draft.place != Place::kAnywhere; });
    if (many) {
      nearest.reversed = true;
    } else if (*reversed_after_ > 0 || !spelled_out) {
      // "Tell it backwards: first A, then B" has already done the reversing.
      const bool announced = *reversed_after_ == 0 && drafts_.size() > 1 && !request.position;
      brief_.order = Brief::Order::kReversed;
      brief_.may_be_reversed_already = announced;
    }
  }

  void Arrange() {
    std::vector<Draft> ordered;
    size_t previous = 0;
    for (Draft& draft : drafts_) {
      const bool linked = !ordered.empty() && draft.link >= Link::kThen;
      if (linked && draft.place == Place::kAnywhere) draft.place = ordered[previous].place;
      if (!linked || draft.link != Link::kEarlier) previous = ordered.size();
      ordered.insert(ordered.begin() + previous, std::move(draft));
    }
    std::ranges::stable_sort(ordered, {}, &Draft::place);
    for (Draft& draft : ordered) brief_.stages.push_back(std::move(draft.stage));
  }

  std::string_view text_;
  Brief brief_;
  std::vector<Draft> drafts_;
  std::optional<Draft> fallback_;
  // What clauses without a subject have said of the next stage.
  Link link_ = Link::kAnd;
  Place place_ = Place::kAnywhere;
  std::vector<std::string> films_;
  size_t films_since_ = 0;
  // The last clause ended with a text for the editor.
  bool listing_texts_ = false;
  // Where in the text the last stage ended.
  size_t stage_end_ = 0;
  // How many stages had been named when a reversal was asked for.
  std::optional<size_t> reversed_after_;
};

}  // namespace

Brief ReadBrief(std::string_view text, const Names& names) {
  return Reader(text).Run(SplitClauses(Tokenize(text, names)));
}

}  // namespace cineloom
