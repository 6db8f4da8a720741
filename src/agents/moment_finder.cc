#include "agents/moment_finder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "agents/absence.h"
#include "agents/story_check.h"
#include "base/time.h"
#include "compute/vectors.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// What a stretch loses for lying wholly in footage that is shown already, or is to be left out.
constexpr float kUsedPenalty = 4;
constexpr float kExcludedPenalty = 2;
// "Every" takes the moments that score within this of the best.
constexpr float kEveryMargin = 2;
constexpr size_t kMostMoments = 12;
// Leaving out the wrong thing spoils an edit, so an exclusion must be beyond this doubt.
constexpr float kMostDoubtOfExclusion = -1.5F;
// A quotation that is not there is still meant for a stretch that has this share of its words.
constexpr float kLeastShareOfQuote = 0.8F;
constexpr size_t kLeastWordsToMisquote = 5;
// What a stage stops short of lies no further after it than this, and is this relevant.
constexpr float kLimitReachSeconds = 30;
constexpr float kLeastRelevanceOfLimit = 0.7F;
// A few words without a character are judged by themselves, as they give so little to go on.
constexpr size_t kMostWordsOfTerse = 4;
constexpr float kUsualContradiction = -2;
constexpr float kUsualChanceOfDenial = 0.25F;
constexpr float kUsualEntailment = -3;
constexpr size_t kMostStrayWords = 2;
constexpr size_t kCitedBeats = 3;
constexpr size_t kMostWordsNamed = 3;

float ShareIn(std::span<const Passage> passages, const Stretch& stretch) {
  int64_t inside = 0;
  for (const Passage& passage : passages) {
    if (passage.film == &stretch.film())
      inside += std::max<int64_t>(0, passage.span.Overlap(stretch.span));
  }
  return std::min(1.0F, static_cast<float>(inside) /
                            static_cast<float>(std::max<int64_t>(1, stretch.span.Length())));
}

// Its beats, those that say the most first.
std::vector<int> BestBeatsOf(const Stretch& stretch) {
  const Bearings& bearings = *stretch.bearings;
  std::vector<int> order(stretch.last - stretch.first + 1);
  std::iota(order.begin(), order.end(), stretch.first);
  std::ranges::stable_sort(order, std::greater(), [&](int beat) {
    return std::pair(!bearings.quoted.empty() && bearings.quoted[beat] > 0,
                     bearings.Relevance(beat));
  });
  order.resize(std::min(order.size(), kCitedBeats));
  return order;
}

std::string CiteBest(const Stretch& stretch) {
  return Cite(stretch.film(), stretch.bearings->beats->all()[BestBeatsOf(stretch)[0]].entry);
}

// Its best beats as one text, in the film's order.
std::string AccountOf(const Stretch& stretch) {
  std::vector<int> best = BestBeatsOf(stretch);
  std::ranges::sort(best);
  std::string account;
  for (const int beat : best) {
    const FilmIndex::Entry& entry =
        stretch.film().entries()[stretch.bearings->beats->all()[beat].entry];
    account +=
        entry.speaker < 0
            ? fmt::format("{} ", entry.text)
            : fmt::format("{} says: \"{}\" ",
                          stretch.film().memory().characters(entry.speaker).name(), entry.text);
  }
  return std::string(Trim(account));
}

Passage FrameStretch(const Stretch& stretch, Request::Extent extent) {
  const std::vector<Beat>& beats = stretch.bearings->beats->all();
  Match match;
  match.film = &stretch.film();
  for (const int beat : BestBeatsOf(stretch)) match.entries.push_back(beats[beat].entry);
  match.focus = match.film->entries()[match.entries[0]].span;
  match.core = stretch.span;
  const bool talk = std::none_of(beats.begin() + stretch.first, beats.begin() + stretch.last + 1,
                                 [](const Beat& beat) { return beat.seen; });
  // In a long shot of talk, what else is said is another matter.
  const bool long_shots =
      match.film->shots()[match.film->ShotAt(match.focus.start)].Length() > 2 * match.core.Length();
  return FrameMatch(match, talk && (extent == Request::Extent::kLine || long_shots)
                               ? Request::Extent::kLine
                               : Request::Extent::kShots);
}

bool HoldsMostOf(const Term& quote, const Stretch& stretch) {
  const FilmIndex& film = stretch.film();
  const std::vector<Beat>& beats = stretch.bearings->beats->all();
  const auto found = std::ranges::count_if(
      quote.keys, [&, best = BestBeatsOf(stretch)[0]](const std::string& key) {
        return std::any_of(
            beats.begin() + std::max(best - 1, stretch.first),
            beats.begin() + std::min(best + 1, stretch.last) + 1, [&](const Beat& beat) {
              return std::ranges::count(film.entries()[beat.entry].words, film.WordId(key)) > 0;
            });
      });
  return quote.keys.size() >= kLeastWordsToMisquote &&
         static_cast<float>(found) >= kLeastShareOfQuote * static_cast<float>(quote.keys.size());
}

Grounding ObjectionAt(Level level, std::string missing) {
  return {{}, std::move(missing), {}, level};
}

}  // namespace

// The search for one stage.
class MomentFinder::Hunt {
 public:
  Hunt(MomentFinder& finder, const Stage& stage, const Scope& scope, MomentQuery query)
      : finder_(finder),
        stage_(stage),
        scope_(scope),
        whole_(Join(stage.parts)),
        query_(std::move(query)),
        weights_(finder.catalogue_.aids().meanings ? finder.tuning_.weights->meaning
                                                   : finder.tuning_.weights->keywords) {}

  void Search(const FilmIndex& film, std::optional<double> seconds,
              const decltype(Tuning::on_stretch)& observe) {
    const Beats& beats = finder_.catalogue_.BeatsOf(film);
    if (beats.size() == 0) return;
    const Setting setting{scope_.used.empty() ? nullptr : &scope_.used.back(),
                          finder_.hinted_.contains(film.id()), seconds};
    std::vector<float> asked;
    std::vector<float> deed;
    // A few words are found in most films, so they keep to those that the instruction points to.
    const bool strays = !setting.hinted && !finder_.hinted_.empty() && query_.people.empty() &&
                        query_.words.size() <= kMostStrayWords;
    const auto weigh = [&](Stretch stretch, const Features& features) {
      if (asked.empty()) {
        asked = weights_.stretch.For(features);
        deed = weights_.deed.For(features);
      }
      if (observe) observe(stretch, features);
      const float penalty = kUsedPenalty * (ShareIn(scope_.used, stretch) + (strays ? 1.0F : 0)) +
                            kExcludedPenalty * ShareIn(scope_.excluded, stretch);
      stretch.score = Dot(asked, features.values()) - penalty;
      stretch.deed = Dot(deed, features.values()) - penalty;
      stretches_.push_back(stretch);
    };
    VisitStretches(bearings_.emplace_back(beats, query_, finder_.embedder_), query_, setting,
                   weigh);
  }

  std::optional<Claim> Stake() const {
    if (stretches_.empty()) return std::nullopt;
    const std::vector<Guess> guesses = Likeliest(stretches_, &Stretch::score);
    const Stretch& best = Consensus(guesses);
    return Claim{&best.film(), best.span, ChanceOfOverlap(guesses, best), query_.earlier};
  }

  // Keeps out of what the next stage claims. If that is a flashback, keeps after it in its film.
  void Yield(const Claim& claim) {
    const std::optional<Claim> own = Stake();
    if (!own || claim.certainty <= own->certainty) return;
    for (Stretch& stretch : stretches_) {
      const bool same_film = &stretch.film() == claim.film;
      const int64_t shared = same_film ? std::max<int64_t>(0, stretch.span.Overlap(claim.span)) : 0;
      const int64_t shorter = std::min(stretch.span.Length(), claim.span.Length());
      float clash = static_cast<float>(shared) / static_cast<float>(std::max<int64_t>(1, shorter));
      if (claim.earlier && (!same_film || stretch.span.start < claim.span.start)) clash = 1;
      stretch.score -= kUsedPenalty * claim.certainty * clash;
      stretch.deed -= kUsedPenalty * claim.certainty * clash;
    }
  }

  Grounding Conclude(History& history) {
    if (stretches_.empty())
      return ObjectionAt(Level::kEvents, "no film has text to match " + Quoted());
    const std::vector<Guess> asked = Likeliest(stretches_, &Stretch::score);
    const std::vector<Guess> deed = Likeliest(stretches_, &Stretch::deed);
    const Stretch best = Consensus(asked);
    Doubts doubts = WeighDoubts(query_, finder_.WeighWords(query_), asked, deed);
    CrossExamine(best, Consensus(deed), doubts.features);
    if (finder_.tuning_.on_doubts) finder_.tuning_.on_doubts(stage_, doubts.features);
    if (query_.misquoted && !HoldsMostOf(*query_.misquoted, best)) {
      return ObjectionAt(Level::kShots, fmt::format("nobody in {} says {}{}", Searched(),
                                                    query_.misquoted->text, Nearest(best)));
    }
    const bool quoted = !best.bearings->quoted.empty() || query_.misquoted;
    // Each of several stages is a chance to refuse wrongly.
    const float most =
        scope_.excluding
            ? kMostDoubtOfExclusion
            : std::log(static_cast<float>(std::max<size_t>(1, finder_.blueprint_.size())));
    const bool terse = best.bearings->cast.empty() && query_.words.size() <= kMostWordsOfTerse;
    if (!quoted && (terse ? weights_.terse : weights_.unrelated).Sum(doubts.features) > most)
      return ObjectionAt(Level::kEvents, BlameAbsence(best, doubts));
    if (!best.bearings->cast.empty() && weights_.other_actor.Sum(doubts.features) > most)
      return ObjectionAt(Level::kShots, BlameOther(Consensus(deed), doubts));
    if (!quoted && !terse && weights_.absent.Sum(doubts.features) > most)
      return ObjectionAt(Level::kEvents, BlameAbsence(best, doubts));

    const FilmIndex& film = best.film();
    const int scene = film.SceneAt(best.span.start + best.span.Length() / 2);
    history.Confirm(Level::kEvents,
                    fmt::format("scene {} of {}, from {}", scene + 1, film.id(),
                                FormatClock(film.Seconds(film.scenes()[scene].start))));
    Grounding grounding;
    if (query_.misquoted)
      grounding.warnings.push_back(
          fmt::format("{} is not said in just those words", query_.misquoted->text));
    for (const Stretch& stretch :
         whole_.every && !scope_.excluding ? Every(best) : std::vector{best})
      grounding.passages.push_back(FrameStretch(stretch, whole_.extent));
    if (!stage_.limit.empty()) StopShort(best, grounding);
    return grounding;
  }

 private:
  std::string Quoted() const { return fmt::format("\"{}\"", whole_.text); }

  // Asks whether what the stretches hold goes against the query, if there is a model that can tell.
  void CrossExamine(const Stretch& best, const Stretch& deed, Features& features) const {
    const auto& entail = finder_.catalogue_.aids().entail;
    const bool asked = entail && !query_.chinese && !query_.words.empty() &&
                       best.film().HasTextIn(query_.words[0].script, "en");
    const auto judge = [&](const Stretch& stretch) {
      return asked ? entail(AccountOf(stretch), query_.Claim(stretch.film())) : Entailment{};
    };
    const Entailment own = judge(best);
    const Entailment other = AccountOf(deed) == AccountOf(best) ? own : judge(deed);
    // Counted from what is usual, so that without a model they say nothing.
    const auto denial = [&](const Entailment& one) {
      return asked ? one.contradiction - kUsualContradiction : 0;
    };
    const auto doubt = [&](const Entailment& one) {
      return asked ? std::exp(one.contradiction) - kUsualChanceOfDenial : 0;
    };
    const float seen = 1 - best.bearings->beats->talk();
    features.Add("denial", denial(own));
    features.Add("denial_if_seen", denial(own) * seen);
    features.Add("chance_of_denial", doubt(own));
    features.Add("chance_of_denial_if_seen", doubt(own) * seen);
    features.Add("deed_denial", denial(other));
    features.Add("deed_chance_of_denial", doubt(other));
    features.Add("entailment", asked ? own.entailment - kUsualEntailment : 0);
  }

  std::string Searched() const {
    std::vector<const FilmIndex*> films;
    films.reserve(bearings_.size());
    for (const Bearings& bearings : bearings_) films.push_back(&bearings.beats->film());
    return ListFilms(films);
  }

  static std::string Nearest(const Stretch& stretch) {
    return fmt::format(". The nearest is in {}, {}", stretch.film().id(), CiteBest(stretch));
  }

  std::string BlameAbsence(const Stretch& best, const Doubts& doubts) const {
    std::string reason = fmt::format("nothing in {} matches {}", Searched(), Quoted());
    std::vector<std::string> lacking = doubts.lacking;
    lacking.resize(std::min(lacking.size(), kMostWordsNamed));
    if (!lacking.empty()) reason += ": the closest footage has nothing like " + ListWords(lacking);
    return reason + Nearest(best);
  }

  std::string BlameOther(const Stretch& deed, const Doubts& doubts) const {
    const auto& cast = deed.film().memory().characters();
    const std::string whose = doubts.other_actor < 0
                                  ? "does not have the people named"
                                  : fmt::format("has {}, not {}", cast[doubts.other_actor].name(),
                                                cast[deed.bearings->cast[0]].name());
    return fmt::format("nothing in {} matches {}: the closest footage {}{}", Searched(), Quoted(),
                       whose, Nearest(deed));
  }

  // In the films' order.
  std::vector<Stretch> Every(const Stretch& best) {
    std::vector<Stretch> found = {best};
    const float least = std::ranges::max(stretches_, {}, &Stretch::score).score - kEveryMargin;
    while (found.size() < kMostMoments) {
      std::erase_if(stretches_, [&](const Stretch& other) {
        return other.score < least || (other.bearings == found.back().bearings &&
                                       other.span.Overlap(found.back().span) > 0);
      });
      if (stretches_.empty()) break;
      found.push_back(Consensus(Likeliest(stretches_, &Stretch::score)));
    }
    std::ranges::sort(found, {}, [&](const Stretch& one) {
      return std::pair(std::ranges::find(scope_.films, &one.film()), one.first);
    });
    return found;
  }

  // Ends the last passage before the stage's limit, if that is found in it or just after it.
  void StopShort(const Stretch& stretch, Grounding& grounding) {
    Request limit;
    limit.text = stage_.limit;
    const Beats& beats = *stretch.bearings->beats;
    const Bearings bearings(beats, ReadMomentQuery(std::span(&limit, 1), *scope_.names),
                            finder_.embedder_);
    int found = -1;
    float most = kLeastRelevanceOfLimit;
    for (int i = BestBeatsOf(stretch)[0] + 1;
         i < beats.size() &&
         beats.all()[i].start < beats.all()[stretch.last].end + kLimitReachSeconds;
         ++i) {
      if (bearings.Relevance(i) <= most) continue;
      most = bearings.Relevance(found = i);
    }
    if (found < 0) {
      grounding.warnings.push_back(fmt::format(
          "the edit may not stop short of \"{}\", which was not found there", stage_.limit));
      return;
    }
    Passage& passage = grounding.passages.back();
    const int64_t end = beats.all()[found].span.start;
    if (passage.film == &beats.film() && end > passage.focus.start) passage.Confine({0, end});
  }

  MomentFinder& finder_;
  const Stage& stage_;
  const Scope& scope_;
  Request whole_;
  MomentQuery query_;
  const MomentWeights::Set& weights_;
  std::deque<Bearings> bearings_;
  std::vector<Stretch> stretches_;
};

MomentFinder::MomentFinder(const Catalogue& catalogue, const Tuning& tuning)
    : catalogue_(catalogue), tuning_(tuning), embedder_(catalogue.aids().encoders) {}

MomentQuery MomentFinder::QueryFor(const Stage& stage, const Scope& scope) {
  MomentQuery query = ReadMomentQuery(stage.parts, *scope.names);
  if (scope.excluding) return query;
  Request heading;
  heading.text = stage.heading;
  const MomentQuery above = ReadMomentQuery(std::span(&heading, 1), *scope.names);
  query.strangers.insert(query.strangers.end(), above.strangers.begin(), above.strangers.end());
  if (above.people.size() == 1) {
    if (std::ranges::count(query.people, above.people[0].keys, &Term::keys) == 0)
      query.people.insert(query.people.begin(), above.people[0]);
  } else if (query.refers_back && last_subject_ && query.people.empty()) {
    query.people.push_back(*last_subject_);
  }
  if (!query.people.empty()) last_subject_ = query.people[0];
  return query;
}

std::vector<WordWeight> MomentFinder::WeighWords(const MomentQuery& query) {
  // Cosines with the two lists differ by up to about a third.
  constexpr float kSteepness = 12;
  const auto nearness = [&](const std::vector<float>& word,
                            const std::vector<std::string>& others) {
    float sum = 0;
    for (const std::string& other : others) sum += Dot(word, embedder_.Word(other));
    return sum / std::sqrt(2 * static_cast<float>(others.size()));
  };
  std::vector<WordWeight> weights;
  for (const Term& term : query.words) {
    const std::vector<float>& word = embedder_.Word(term.text);
    const float lead =
        nearness(word, tuning_.weights->things) - nearness(word, tuning_.weights->notions);
    weights.push_back({1 / (1 + std::exp(-kSteepness * lead)), embedder_.Familiarity(term.text)});
  }
  return weights;
}

std::optional<MomentFinder::Claim> MomentFinder::ClaimOfNext(const Stage& stage,
                                                             const Scope& scope) {
  const auto own = std::ranges::find(blueprint_, Join(stage.parts).text,
                                     [](const Stage& one) { return Join(one.parts).text; });
  if (scope.excluding || blueprint_.end() - own < 2 || own[1].films != stage.films)
    return std::nullopt;
  MomentQuery query = ReadMomentQuery(own[1].parts, *scope.names);
  if (query.words.empty() || Join(own[1].parts).text == Join(stage.parts).text) return std::nullopt;
  const StoryCheck story = CheckStory(catalogue_, scope, embedder_, query);
  Hunt hunt(*this, own[1], scope, std::move(query));
  for (const FilmIndex* film : story.films) hunt.Search(*film, std::nullopt, {});
  return hunt.Stake();
}

Grounding MomentFinder::Find(const Stage& stage, const Scope& scope, std::optional<double> seconds,
                             History& history) {
  MomentQuery query = QueryFor(stage, scope);
  const StoryCheck story = CheckStory(catalogue_, scope, embedder_, query);
  if (!story.missing.empty()) return ObjectionAt(Level::kStory, story.missing);
  history.Confirm(Level::kStory, "everybody and everything named is in " + ListFilms(story.films));
  Hunt hunt(*this, stage, scope, std::move(query));
  for (const FilmIndex* film : story.films) hunt.Search(*film, seconds, tuning_.on_stretch);
  if (const std::optional<Claim> claim = ClaimOfNext(stage, scope)) hunt.Yield(*claim);
  return hunt.Conclude(history);
}

}  // namespace cineloom
