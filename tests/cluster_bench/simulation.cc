#include "cluster_bench/simulation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>
#include <string>

#include "perceive/ranges.h"
#include "pipeline/analysis_phase.h"
#include "pipeline/job_spec.h"
#include "pipeline/senses.h"

namespace cineloom {
namespace {

constexpr int kTicksPerSecond = 24;
// The longest that both ends of the queue sleep between two looks for a message.
constexpr double kPollSeconds = 0.014;

// Shorts, episodes, features, and a few whole recordings of a day.
double DrawSeconds(std::mt19937& random) {
  constexpr std::array<std::pair<double, double>, 4> kMinutes{
      {{1, 15}, {20, 60}, {80, 180}, {240, 480}}};
  const auto [least, most] = kMinutes.at(std::discrete_distribution<>({40, 30, 28, 2})(random));
  return 60 * std::uniform_real_distribution<>(least, most)(random);
}

// With a key frame every two seconds.
Memory ProbedFilm(double seconds) {
  Memory memory;
  const auto ticks = static_cast<int64_t>(seconds * kTicksPerSecond);
  memory.mutable_film()->set_duration_ticks(ticks);
  for (int64_t at = 0; at < ticks; at += int64_t{2} * kTicksPerSecond) {
    SeekPoint& point = *memory.mutable_media()->add_seek_points();
    point.set_ticks(at);
    point.set_frames(2 * kTicksPerSecond);
    point.set_bytes(1);
  }
  return memory;
}

double SecondsOf(const Range& range) {
  return static_cast<double>(range.end_ticks() - range.start_ticks()) / kTicksPerSecond;
}

// Says what each unit would answer, and how long it would take.
class StandIn {
 public:
  StandIn(const UnitCosts& costs, std::mt19937& random) : costs_(costs), random_(random) {}

  double Run(const Unit& unit, double film_seconds, Outcome& outcome) {
    if (unit.has_link()) {
      outcome.mutable_archived()->set_kept(true);  // Which keeps the log quiet.
      return costs_.link * film_seconds;
    }
    if (unit.has_watch()) {
      outcome.set_range_done(true);
      return costs_.watch[random_() % costs_.watch.size()] * SecondsOf(unit.watch().range());
    }
    if (unit.listen().has_range()) {
      outcome.set_range_done(true);
      return costs_.hear * SecondsOf(unit.listen().range());
    }
    Probed& probed = *outcome.mutable_probed();
    if (unit.has_probe() && costs_.find_speech > 0) {
      probed.set_needs_speech(true);
      probed.add_senses(std::string(kSpeechSense));
    } else {
      ListRanges(film_seconds, probed);
    }
    return (unit.has_probe() ? costs_.probe : costs_.find_speech) * film_seconds;
  }

 private:
  void ListRanges(double seconds, Probed& probed) const {
    for (Range& range : SplitIntoRanges(ProbedFilm(seconds)))
      *probed.add_to_watch() = std::move(range);
    const auto count = static_cast<int>(std::ceil(costs_.hearing_ranges * seconds));
    for (int index = 0; index < count; ++index) {
      Range& range = *probed.add_to_hear();
      range.set_end_ticks(static_cast<int64_t>(seconds * kTicksPerSecond / count));
      range.set_share(1.0 / count);
    }
  }

  const UnitCosts& costs_;
  std::mt19937& random_;
};

}  // namespace

Simulated Simulate(int films, int ranks, const UnitCosts& costs, double handing_seconds) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  Simulated result;
  std::vector<FoundFilm> corpus(films);
  for (int index = 0; index < films; ++index) {
    corpus[index].entry.set_id(std::to_string(index));
    corpus[index].seconds = DrawSeconds(random);
    result.film_hours += corpus[index].seconds / 3600;
  }
  JobSpec spec;
  spec.archives = "archives";
  for (const std::string_view stage : {kProbeStage, kListenStage, kWatchStage, kLinkStage})
    spec.stages.emplace(stage);
  AnalysisPhase phase(spec, corpus);
  StandIn stand_in(costs, random);

  // By the time at which rank 0 hears of their end.
  std::multimap<double, std::pair<Unit, Outcome>> running;
  double now = 0;
  double busy_seconds = 0;
  while (true) {
    while (std::ssize(running) < ranks) {
      std::optional<Unit> unit = phase.Take();
      if (!unit) break;
      Outcome outcome;
      const double seconds = stand_in.Run(*unit, corpus[unit->item()].seconds, outcome);
      now += handing_seconds;
      busy_seconds += seconds;
      ++result.units;
      running.emplace(now + seconds + kPollSeconds,
                      std::pair(*std::move(unit), std::move(outcome)));
    }
    if (running.empty()) break;
    const auto ended = running.extract(running.begin());
    now = std::max(now, ended.key());
    phase.Finish(ended.mapped().first, ended.mapped().second);
  }
  if (std::ranges::count(phase.Report().items, ItemReport::State::kKept, &ItemReport::state) !=
      films)
    throw std::logic_error("the scheduler left films unfinished");
  result.hours = now / 3600;
  result.busy_share = busy_seconds / (now * ranks);
  return result;
}

}  // namespace cineloom
