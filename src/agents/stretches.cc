#include "agents/stretches.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cineloom {
namespace {

constexpr size_t kAnchors = 10;
constexpr float kSecondsBetweenAnchors = 12;
constexpr int kMostBeatsBesideAnchor = 26;
constexpr float kLongestStretchSeconds = 130;
// How far off a word still speaks for a stretch, and somebody counts as being there.
constexpr float kCloseSeconds = 15;
constexpr float kNearSeconds = 40;
constexpr float kFarSeconds = 120;
constexpr float kAroundSeconds = 20;
// Features count lengths from these, so that their weights mean something alone.
constexpr float kUsualLogSeconds = 3;
constexpr float kUsualWords = 5;

float Flag(bool value) { return value ? 1 : 0; }

// The most that each of some traces reaches within a growing stretch.
class Peaks {
 public:
  explicit Peaks(std::vector<Trace> traces) : traces_(std::move(traces)), peaks_(traces_.size()) {}
  explicit Peaks(const Trace& trace) : Peaks(std::vector<Trace>(1, trace)) {}

  void Take(int beat, bool first) {
    for (size_t i = 0; i < peaks_.size(); ++i)
      peaks_[i] = first ? traces_[i][beat] : std::max(peaks_[i], traces_[i][beat]);
  }

  float Sum() const { return std::accumulate(peaks_.begin(), peaks_.end(), 0.0F); }
  // More words give more certainty, though not in proportion.
  float Tempered() const { return Sum() / std::sqrt(Count()); }
  float Mean() const { return Sum() / Count(); }
  // How many of the traces stay at 0, as a share.
  float Lacking() const { return peaks_.empty() ? 0 : 1 - Mean(); }
  float Least() const { return peaks_.empty() ? 1 : std::ranges::min(peaks_); }

 private:
  float Count() const { return std::max(1.0F, static_cast<float>(peaks_.size())); }

  std::vector<Trace> traces_;
  std::vector<float> peaks_;
};

template <typename Change>
std::vector<Trace> Each(std::vector<Trace> traces, const Change& change) {
  for (Trace& trace : traces) trace = change(trace);
  return traces;
}

Trace Masked(Trace trace, const Trace& mask) {
  std::ranges::transform(trace, mask, trace.begin(), std::multiplies());
  return trace;
}

Trace Smoothed(const Trace& trace) {
  Trace smooth(trace.size());
  for (size_t i = 0; i < trace.size(); ++i) {
    smooth[i] = (trace[std::max<size_t>(i, 1) - 1] + 2 * trace[i] +
                 trace[std::min(i + 1, trace.size() - 1)]) /
                4;
  }
  return smooth;
}

std::vector<int> ChooseAnchors(const Bearings& bearings) {
  const Beats& beats = *bearings.beats;
  Trace promise(beats.size());
  const auto add = [&](const std::vector<Trace>& traces, float seconds, float weight) {
    for (const Trace& trace : traces) {
      const Trace spread = Spread(beats, trace, seconds);
      for (int i = 0; i < beats.size(); ++i) promise[i] += weight * spread[i];
    }
  };
  add(bearings.words, kCloseSeconds, 1 / std::sqrt(static_cast<float>(bearings.words.size())));
  std::vector<int> order(beats.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> anchors;
  // First whoever is in them, so that somebody else's deed is found too.
  for (int pass = 0; pass < 2; ++pass) {
    const auto worth = [&](int i) {
      const float quoted = bearings.quoted.empty() ? 0 : 10 * bearings.quoted[i];
      return promise[i] + quoted + 0.5F * bearings.wording[i] +
             1.5F * std::max(bearings.meaning[i], bearings.named_meaning[i]);
    };
    std::ranges::stable_sort(order, std::greater(), worth);
    for (const int i : order) {
      if (anchors.size() >= (pass == 0 ? kAnchors / 2 : kAnchors)) break;
      const auto close = [&](int other) {
        return std::abs(beats.all()[i].start - beats.all()[other].start) < kSecondsBetweenAnchors;
      };
      if (std::ranges::none_of(anchors, close)) anchors.push_back(i);
    }
    add(bearings.involved, kAroundSeconds, 1 / static_cast<float>(bearings.cast.size() + 1));
  }
  std::ranges::sort(anchors);
  return anchors;
}

// Measures a stretch as it grows beat by beat.
class Gauge {
 public:
  Gauge(const Bearings& bearings, const MomentQuery& query, const Setting& setting)
      : bearings_(bearings), beats_(*bearings.beats), query_(query), setting_(setting) {}

  void Take(int beat, bool first) {
    if (first) sums_ = {.first = beat};
    for (Peaks* peaks :
         {&words_, &stems_, &words_near_, &words_far_, &subject_words_, &wording_, &seen_wording_,
          &pairs_, &meaning_, &named_meaning_, &seen_meaning_, &subject_meaning_, &clauses_,
          &smooth_clauses_, &clauses_near_, &quoted_, &involved_, &named_, &around_}) {
      peaks->Take(beat, first);
    }
    const Beat& one = beats_.all()[beat];
    const float seconds = std::max(one.end - one.start, 0.1F);
    const auto is_cast = [&](int who) { return std::ranges::count(bearings_.cast, who) > 0; };
    sums_.last = beat;
    sums_.end = std::max(sums_.end, one.end);
    sums_.seconds += seconds;
    sums_.talk += seconds * Flag(!one.seen);
    sums_.subject += seconds * subject_[beat];
    sums_.others +=
        seconds * Flag(!one.involved.empty() && std::ranges::none_of(one.involved, is_cast));
    sums_.wording += bearings_.wording[beat];
    sums_.meaning += bearings_.meaning[beat];
  }

  void Describe(Features& features) const {
    features.Clear();
    DescribeContent(features);
    DescribePeople(features);
    DescribeShape(features);
    DescribePlace(features);
  }

 private:
  struct Sums {
    int first = 0;
    int last = 0;
    float end = 0;
    float seconds = 0;
    float talk = 0;
    float subject = 0;
    float others = 0;
    float wording = 0;
    float meaning = 0;
  };

  void DescribeContent(Features& features) const {
    const auto count = static_cast<float>(sums_.last - sums_.first + 1);
    features.Add("words", words_.Tempered());
    features.Add("stems", stems_.Tempered());
    features.Add("words_near", words_near_.Tempered());
    features.Add("words_far", words_far_.Tempered());
    features.Add("best_wording", wording_.Sum());
    features.Add("best_seen_wording", seen_wording_.Sum());
    features.Add("mean_wording", sums_.wording / count);
    features.Add("all_wording", std::log1p(sums_.wording));
    features.Add("pairs", std::log1p(pairs_.Sum()));
    features.Add("quoted", quoted_.Sum());
    features.Add("meaning", meaning_.Sum());
    features.Add("seen_meaning", seen_meaning_.Sum());
    features.Add("mean_meaning", sums_.meaning / count);
    features.Add("clauses", clauses_.Mean());
    features.Add("weakest_clause", clauses_.Least());
    features.Add("smooth_clauses", smooth_clauses_.Mean());
    features.Add("clauses_near", clauses_near_.Mean());
  }

  // The weighting `deed` leaves out the features whose names start like these.
  void DescribePeople(Features& features) const {
    const float others = sums_.others / sums_.seconds;
    features.Add("who_meaning", named_meaning_.Sum());
    features.Add("who_subject_share", sums_.subject / sums_.seconds);
    features.Add("who_subject_words", subject_words_.Tempered());
    features.Add("who_subject_meaning", subject_meaning_.Sum());
    features.Add("who_others", others * Flag(!bearings_.cast.empty()));
    features.Add("who_others_among_several", others * Flag(bearings_.cast.size() > 1));
    features.Add("who_not_involved", involved_.Lacking());
    features.Add("who_not_named", named_.Lacking());
    features.Add("who_not_around", around_.Lacking());
    features.Add("who_any_not_around", 1 - around_.Least());
    features.Add("outsiders", static_cast<float>(bearings_.outsiders));
  }

  void DescribeShape(Features& features) const {
    const Beat& first = beats_.all()[sums_.first];
    const float log_seconds = std::log(std::max(1.0F, sums_.end - first.start));
    const float length = log_seconds - kUsualLogSeconds;
    const float talk = sums_.talk / sums_.seconds;
    features.Add("log_length", length);
    features.Add("log_length_squared", length * length);
    features.Add("length_by_talk", length * beats_.talk());
    features.Add("squared_length_by_talk", length * length * beats_.talk());
    features.Add("length_by_line", length * Flag(query_.line));
    features.Add("length_by_exchange", length * Flag(query_.exchange));
    features.Add("length_by_range", length * Flag(query_.range));
    features.Add("length_by_words",
                 length * std::log(static_cast<float>(query_.words.size() + 1) / kUsualWords));
    features.Add("length_by_clauses",
                 length * std::log(static_cast<float>(bearings_.clauses.size())));
    features.Add("length_missed",
                 setting_.seconds
                     ? std::abs(log_seconds - std::log(static_cast<float>(*setting_.seconds)))
                     : 0);
    features.Add("talk", talk);
    features.Add("talk_by_spoken", talk * Flag(query_.spoken));
    features.Add("starts_turn", Flag(first.starts_turn));
    features.Add("ends_turn",
                 Flag(sums_.last + 1 == beats_.size() || beats_.all()[sums_.last + 1].starts_turn));
    features.Add("crosses_scenes", Flag(first.scene != beats_.all()[sums_.last].scene));
  }

  void DescribePlace(Features& features) const {
    const Beat& first = beats_.all()[sums_.first];
    const Passage* previous = setting_.previous;
    const bool same_film = previous != nullptr && previous->film == &beats_.film();
    features.Add("film_size", std::log(static_cast<float>(beats_.size())));
    features.Add("film_hinted", Flag(setting_.hinted));
    features.Add("film_as_before", Flag(same_film));
    features.Add("place",
                 static_cast<float>(query_.place) * (first.start / beats_.all().back().end - 0.5F));
    features.Add("not_earlier",
                 Flag(query_.earlier && (!same_film || first.span.start >= previous->core.start)));
  }

  std::function<Trace(const Trace&)> Within(float seconds) const {
    return [this, seconds](const Trace& trace) { return Spread(beats_, trace, seconds); };
  }

  Trace Seen() const {
    Trace seen;
    for (const Beat& beat : beats_.all()) seen.push_back(Flag(beat.seen));
    return seen;
  }

  const Bearings& bearings_;
  const Beats& beats_;
  const MomentQuery& query_;
  const Setting& setting_;
  Trace subject_ = bearings_.cast.empty() ? Trace(beats_.size()) : bearings_.involved[0];
  Peaks words_{bearings_.words};
  Peaks stems_{bearings_.stems};
  Peaks words_near_{Each(bearings_.words, Within(kNearSeconds))};
  Peaks words_far_{Each(bearings_.words, Within(kFarSeconds))};
  Peaks subject_words_{
      Each(bearings_.words, [this](const Trace& trace) { return Masked(trace, subject_); })};
  Peaks wording_{bearings_.wording};
  Peaks seen_wording_{Masked(bearings_.wording, Seen())};
  Peaks pairs_{bearings_.pairs};
  Peaks meaning_{bearings_.meaning};
  Peaks named_meaning_{bearings_.named_meaning};
  Peaks seen_meaning_{Masked(bearings_.meaning, Seen())};
  Peaks subject_meaning_{Masked(bearings_.meaning, subject_)};
  Peaks clauses_{bearings_.clauses};
  Peaks smooth_clauses_{Each(bearings_.clauses, Smoothed)};
  Peaks clauses_near_{Each(bearings_.clauses, Within(kNearSeconds))};
  Peaks quoted_{bearings_.quoted.empty() ? Trace(beats_.size()) : bearings_.quoted};
  Peaks involved_{bearings_.involved};
  Peaks named_{bearings_.named};
  Peaks around_{Each(bearings_.involved, Within(kAroundSeconds))};
  Sums sums_;
};

}  // namespace

void VisitStretches(const Bearings& bearings, const MomentQuery& query, const Setting& setting,
                    const std::function<void(const Stretch&, const Features&)>& visit) {
  const std::vector<Beat>& beats = bearings.beats->all();
  const std::vector<int> anchors = ChooseAnchors(bearings);
  const double longest = std::max<double>(kLongestStretchSeconds, setting.seconds.value_or(0));
  Gauge gauge(bearings, query, setting);
  Features features;
  for (int first = 0; first <= anchors.back(); ++first) {
    const int nearest = *std::ranges::lower_bound(anchors, first);
    if (nearest - first > kMostBeatsBesideAnchor) continue;
    const int furthest = std::ranges::upper_bound(anchors, first + kMostBeatsBesideAnchor)[-1];
    const int end = std::min(bearings.beats->size(), furthest + kMostBeatsBesideAnchor + 1);
    Stretch stretch{&bearings, first, first, beats[first].span};
    for (int last = first; last < end; ++last) {
      if (last > first && beats[last].end - beats[first].start > longest) break;
      gauge.Take(last, last == first);
      stretch.last = last;
      stretch.span = stretch.span.Hull(beats[last].span);
      if (last < nearest) continue;
      gauge.Describe(features);
      visit(stretch, features);
    }
  }
}

}  // namespace cineloom
