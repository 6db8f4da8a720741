#include "agents/doubts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace cineloom {
namespace {

constexpr size_t kMostGuesses = 300;
// The scores are fitted to stretches that are nearly right too, so they understate the differences.
constexpr float kTemperature = 0.7F;
// So many guesses are looked into, at even steps of their chances.
constexpr int kSamples = 24;
constexpr float kSurroundingSeconds = 20;
// A word that is no nearer than this counts as lacking.
constexpr float kLackingNearness = 0.3F;
constexpr float kSureNearness = 0.5F;

using Measures = std::vector<std::pair<const char*, float>>;

float PeakOf(const Trace& trace, int first, int last) {
  return *std::max_element(trace.begin() + first, trace.begin() + last + 1);
}

// The stretch with the beats around it.
Stretch Widened(Stretch stretch) {
  const std::vector<Beat>& beats = stretch.bearings->beats->all();
  const float from = beats[stretch.first].start - kSurroundingSeconds;
  const float to = beats[stretch.last].end + kSurroundingSeconds;
  while (stretch.first > 0 && beats[stretch.first - 1].end > from) --stretch.first;
  while (stretch.last + 1 < std::ssize(beats) && beats[stretch.last + 1].start < to) ++stretch.last;
  return stretch;
}

float MeanPeak(const std::vector<Trace>& traces, const Stretch& stretch, float if_none = 0) {
  float sum = 0;
  for (const Trace& trace : traces) sum += PeakOf(trace, stretch.first, stretch.last);
  return traces.empty() ? if_none : sum / static_cast<float>(traces.size());
}

float LeastPeak(const std::vector<Trace>& traces, const Stretch& stretch) {
  float least = 1;
  for (const Trace& trace : traces)
    least = std::min(least, PeakOf(trace, stretch.first, stretch.last));
  return least;
}

// How much of the query's words and meaning lies in one character's beats of a stretch.
struct Share {
  float words = 0;
  float meaning = 0;

  float Total() const { return words + meaning; }
};

std::map<int, Share> SharesOf(const Stretch& stretch, std::vector<int> Beat::* characters) {
  const Bearings& bearings = *stretch.bearings;
  std::map<int, Trace> peaks;
  std::map<int, Share> shares;
  for (int i = stretch.first; i <= stretch.last; ++i) {
    for (const int who : bearings.beats->all()[i].*characters) {
      Trace& own = peaks.try_emplace(who, bearings.words.size()).first->second;
      for (size_t word = 0; word < own.size(); ++word)
        own[word] = std::max(own[word], bearings.words[word][i]);
      shares[who].meaning = std::max(shares[who].meaning, bearings.meaning[i]);
    }
  }
  for (const auto& [who, own] : peaks) {
    shares[who].words = std::accumulate(own.begin(), own.end(), 0.0F) /
                        std::sqrt(std::max(1.0F, static_cast<float>(own.size())));
  }
  return shares;
}

// The subject's share, and the largest of anybody else's with whose that is.
struct Rivalry {
  Share subject;
  Share rival;
  int who = -1;
};

Rivalry RivalryIn(const Stretch& stretch, std::vector<int> Beat::* characters) {
  Rivalry rivalry;
  if (stretch.bearings->cast.empty()) return rivalry;
  for (const auto& [who, share] : SharesOf(stretch, characters)) {
    if (who == stretch.bearings->cast[0]) {
      rivalry.subject = share;
    } else if (share.Total() > rivalry.rival.Total()) {
      rivalry.rival = share;
      rivalry.who = who;
    }
  }
  return rivalry;
}

Measures MeasureDeed(const MomentQuery& query, const Stretch& stretch) {
  const Bearings& bearings = *stretch.bearings;
  const Rivalry taking_part = RivalryIn(stretch, &Beat::involved);
  const Rivalry acting = query.passive ? taking_part : RivalryIn(stretch, &Beat::actors);
  const float seen = 1 - bearings.beats->talk();
  const bool absent =
      !bearings.cast.empty() && PeakOf(bearings.involved[0], stretch.first, stretch.last) == 0;
  const float lead = taking_part.rival.Total() - taking_part.subject.Total();
  return {
      {"deed_rival_lead", lead},
      {"deed_rival_lead_if_seen", lead * seen},
      {"deed_subject_share", taking_part.subject.Total()},
      {"deed_subject_only_object", (taking_part.subject.Total() - acting.subject.Total()) * seen},
      {"deed_subject_absent", absent ? 1 : 0},
      {"deed_not_around", 1 - MeanPeak(bearings.involved, Widened(stretch), 1)},
      {"deed_not_named", 1 - MeanPeak(bearings.named, stretch, 1)},
      {"deed_any_not_named", 1 - LeastPeak(bearings.named, stretch)},
      {"deed_words", MeanPeak(bearings.words, stretch)},
      {"deed_meaning", PeakOf(bearings.meaning, stretch.first, stretch.last)}};
}

Measures MeasureSupport(const MomentQuery& query, std::span<const WordWeight> weights,
                        const Stretch& stretch) {
  const Bearings& bearings = *stretch.bearings;
  const Stretch wide = Widened(stretch);
  float lack = 0;
  float elsewhere = 0;
  float nearest = 0;
  for (size_t word = 0; word < weights.size(); ++word) {
    const float here = PeakOf(bearings.nearness[word], wide.first, wide.last);
    nearest = std::max(nearest, PeakOf(bearings.nearness[word], stretch.first, stretch.last));
    lack += weights[word].concrete * (1 - here);
    elsewhere += std::ranges::max(bearings.words[word]) -
                 PeakOf(bearings.words[word], wide.first, wide.last);
  }
  const float words = std::max(1.0F, static_cast<float>(weights.size()));
  const float meaning = PeakOf(bearings.meaning, stretch.first, stretch.last);
  const float talk = bearings.beats->talk();
  const Rivalry rivalry = RivalryIn(stretch, &Beat::involved);
  return {{"words", MeanPeak(bearings.words, stretch)},
          {"nearness", MeanPeak(bearings.nearness, wide)},
          {"log_nearest", std::log(nearest + 0.1F)},
          {"log_meaning", std::log(std::max(meaning, 0.0F) + 0.1F)},
          {"stems", MeanPeak(bearings.stems, wide)},
          {"stems_if_seen", MeanPeak(bearings.stems, wide) * (1 - talk)},
          {"best_wording", PeakOf(bearings.wording, stretch.first, stretch.last)},
          {"meaning", meaning},
          {"meaning_if_seen", meaning * (1 - talk)},
          {"meaning_if_line", query.line ? meaning - 0.5F : 0},
          {"clauses", MeanPeak(bearings.clauses, stretch)},
          {"concrete_lack", lack / words},
          {"words_elsewhere", elsewhere / words},
          {"talk", talk},
          {"spoken_without_talk", query.spoken && talk == 0 ? 1 : 0},
          {"subject_share", rivalry.subject.Total()},
          {"rival_lead", rivalry.rival.Total() - rivalry.subject.Total()},
          {"not_around", 1 - MeanPeak(bearings.involved, wide, 1)},
          {"any_not_named", 1 - LeastPeak(bearings.named, wide)},
          {"has_subject", bearings.cast.empty() ? 0 : 1},
          {"others_involved", std::max(0.0F, MeanPeak(bearings.involved, stretch) *
                                                     static_cast<float>(bearings.cast.size()) -
                                                 1)},
          {"has_several", bearings.cast.size() > 1 ? 1 : 0},
          {"outsiders", static_cast<float>(bearings.outsiders)}};
}

// The worst lack of a word of each kind, around the stretch and in its whole film.
Measures MeasureLacks(const MomentQuery& query, std::span<const WordWeight> weights,
                      const Stretch& stretch) {
  const Bearings& bearings = *stretch.bearings;
  const Stretch wide = Widened(stretch);
  const auto worst = [&](bool anywhere, const auto& weight_of) {
    float lack = 0;
    for (size_t word = 0; word < weights.size(); ++word) {
      const Trace& nearness = bearings.nearness[word];
      const float near =
          anywhere ? std::ranges::max(nearness) : PeakOf(nearness, wide.first, wide.last);
      const float share = std::max(0.0F, 1 - near / kSureNearness);
      lack = std::max(lack, share * weights[word].familiar *
                                weight_of(query.roles[word], weights[word].concrete));
    }
    return lack;
  };
  using Part = MomentQuery::Part;
  const auto thing = [](const Part& /*part*/, float concrete) { return concrete; };
  const auto noun = [](const Part& part, float concrete) { return part.noun ? concrete : 0; };
  const auto subject = [](const Part& part, float concrete) { return part.leads ? concrete : 0; };
  const auto deed = [](const Part& part, float /*concrete*/) { return part.deed ? 1.0F : 0; };
  const float seen = 1 - bearings.beats->talk();
  return {{"lacks_thing", worst(false, thing)},
          {"lacks_thing_anywhere", worst(true, thing)},
          {"lacks_thing_if_seen", worst(true, thing) * seen},
          {"lacks_noun", worst(false, noun)},
          {"lacks_subject", worst(true, subject)},
          {"lacks_deed", worst(false, deed)}};
}

template <typename Measure>
void AddExpected(std::span<const Guess> guesses, const Measure& measure, Features& features) {
  Measures sums;
  float passed = 0;
  int taken = 0;
  for (const Guess& guess : guesses) {
    passed += guess.chance;
    for (; taken < kSamples && (static_cast<float>(taken) + 0.5F) / kSamples <= passed; ++taken) {
      const Measures measures = measure(*guess.stretch);
      sums.resize(measures.size());
      for (size_t i = 0; i < sums.size(); ++i)
        sums[i] = {measures[i].first, sums[i].second + measures[i].second};
    }
  }
  for (const auto& [name, sum] : sums) features.Add(name, sum / static_cast<float>(taken));
}

// As the F1 of their shots.
float Agreement(const Stretch& a, const Stretch& b) {
  if (a.bearings != b.bearings || a.span.Overlap(b.span) <= 0) return 0;
  const auto shots = [&](Span span) {
    return static_cast<float>(a.film().ShotAt(span.end - 1) - a.film().ShotAt(span.start) + 1);
  };
  const auto shared = a.span.Within(b.span);
  // Time decides within a shot.
  const float time = 2 * static_cast<float>(shared.Length()) /
                     static_cast<float>(a.span.Length() + b.span.Length());
  return (2 * shots(shared) / (shots(a.span) + shots(b.span)) + time) / 2;
}

}  // namespace

float ChanceOfOverlap(std::span<const Guess> guesses, const Stretch& stretch) {
  float chance = 0;
  for (const Guess& guess : guesses) {
    if (guess.stretch->bearings == stretch.bearings &&
        guess.stretch->span.Overlap(stretch.span) > 0)
      chance += guess.chance;
  }
  return chance;
}

std::vector<Guess> Likeliest(std::span<const Stretch> stretches, float Stretch::* score) {
  std::vector<Guess> guesses;
  for (const Stretch& stretch : stretches) guesses.push_back({&stretch, stretch.*score});
  std::ranges::stable_sort(guesses, std::greater(), &Guess::chance);
  guesses.resize(std::min(guesses.size(), kMostGuesses));
  const float best = guesses.empty() ? 0 : guesses[0].chance;
  float total = 0;
  for (Guess& guess : guesses)
    total += guess.chance = std::exp((guess.chance - best) / kTemperature);
  for (Guess& guess : guesses) guess.chance /= total;
  return guesses;
}

const Stretch& Consensus(std::span<const Guess> guesses) {
  std::vector<float> agreements;
  for (const Guess& one : guesses) {
    float& sum = agreements.emplace_back();
    for (const Guess& other : guesses)
      sum += other.chance * Agreement(*one.stretch, *other.stretch);
  }
  return *guesses[std::ranges::max_element(agreements) - agreements.begin()].stretch;
}

Doubts WeighDoubts(const MomentQuery& query, std::span<const WordWeight> weights,
                   std::span<const Guess> asked, std::span<const Guess> deed) {
  const Stretch& best = Consensus(asked);
  const Stretch& best_deed = Consensus(deed);
  Doubts doubts;
  Features& features = doubts.features;
  features.Add("bias", 1);
  features.Add("chinese", query.chinese ? 1 : 0);
  features.Add("log_words", std::log1p(static_cast<float>(query.words.size())));
  features.Add("certainty", ChanceOfOverlap(asked, best));
  features.Add("deed_certainty", ChanceOfOverlap(deed, best_deed));
  features.Add("deed_agrees", ChanceOfOverlap(deed, best));
  features.Add("deed_lead", deed[0].stretch->deed - asked[0].stretch->deed);
  AddExpected(
      asked, [&](const Stretch& one) { return MeasureSupport(query, weights, one); }, features);
  AddExpected(
      asked, [&](const Stretch& one) { return MeasureLacks(query, weights, one); }, features);
  AddExpected(deed, [&](const Stretch& one) { return MeasureDeed(query, one); }, features);

  const Rivalry rivalry = RivalryIn(best_deed, &Beat::actors);
  if (rivalry.rival.Total() > rivalry.subject.Total()) doubts.other_actor = rivalry.who;
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t word) { return weights[word].concrete; });
  const Stretch wide = Widened(best);
  for (const size_t word : order) {
    if (PeakOf(best.bearings->nearness[word], wide.first, wide.last) < kLackingNearness)
      doubts.lacking.push_back(query.words[word].text);
  }
  return doubts;
}

}  // namespace cineloom
