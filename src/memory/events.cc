#include "memory/events.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "memory/shot_traits.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// This many shots, evenly spread, stand for the whole film.
constexpr int kSampleShots = 64;
// Two, so that a view and its reverse both come round.
constexpr int kNeighbourShots = 2;
// The upper bound keeps slight changes from counting in a film that hardly varies.
constexpr double kLeastTrustedSharpness = 2;
constexpr double kMostSharpness = 16;

// How much likelier one shot's trait is beside another's than anywhere in the film. It grows
// exponentially with their similarity, just so sharply that shots drawn by it would be as alike as
// neighbours are. A trait in which neighbours are like any other pair thus counts for nothing.
class Affinity {
 public:
  // The trait is known of two shots or more.
  explicit Affinity(const Trait& trait) : trait_(trait) {
    const int count = static_cast<int>(trait.shots.size());
    const int64_t samples = std::min(count, kSampleShots);
    std::vector<std::vector<float>> at_large(count);
    for (int a = 0; a < count; ++a) {
      for (int64_t sample = 0; sample < samples; ++sample) {
        const int b = static_cast<int>(sample * (count - 1) / (samples - 1));
        if (a != b) at_large[a].push_back(trait.similarity(a, b));
      }
    }
    FitSharpness(at_large);
    for (const std::vector<float>& similarities : at_large) {
      double mean = 0;
      for (const float similarity : similarities) mean += Kernel(similarity);
      mean /= static_cast<double>(similarities.size());
      // Counting the shot itself, shots that are all unlike each other are worse than chance.
      if (trait.trusted) mean += (Kernel(1) - mean) / count;
      scales_.push_back(std::sqrt(mean));
    }
  }

  double Of(int a, int b) const {
    return Kernel(trait_.similarity(a, b)) / (scales_[a] * scales_[b]);
  }

 private:
  double Kernel(float similarity) const { return std::exp(sharpness_ * similarity); }

  std::vector<float> AmongNeighbours() const {
    const std::vector<int>& shots = trait_.shots;
    std::vector<float> similarities;
    for (int a = 1; a < std::ssize(shots); ++a) {
      for (int b = a - 1; b >= 0 && shots[a] - shots[b] <= kNeighbourShots; --b)
        similarities.push_back(trait_.similarity(a, b));
    }
    return similarities;
  }

  void FitSharpness(const std::vector<std::vector<float>>& at_large) {
    constexpr int kHalvings = 8;
    const std::vector<float> near = AmongNeighbours();
    double low = trait_.trusted ? kLeastTrustedSharpness : 0;
    double high = near.empty() ? low : kMostSharpness;
    const double wanted = std::accumulate(near.begin(), near.end(), 0.0) /
                          static_cast<double>(std::max<size_t>(near.size(), 1));
    for (int step = 0; step < kHalvings; ++step) {
      sharpness_ = std::midpoint(low, high);
      double excess = 0;
      for (const std::vector<float>& similarities : at_large) {
        for (const float similarity : similarities)
          excess += Kernel(similarity) * (similarity - wanted);
      }
      (excess < 0 ? low : high) = sharpness_;
    }
    sharpness_ = low;
  }

  const Trait& trait_;
  double sharpness_ = 0;
  std::vector<double> scales_;
};

// For each shot, and each number of shots before it in its event up to those that are recalled: the
// logarithm of how much better they foretell it than the film at large does.
using Fits = std::vector<std::vector<double>>;

void AddFits(const Trait& trait, const EventModel& model, Fits& fits) {
  if (trait.shots.size() < 2) return;
  const Affinity affinity(trait);
  for (int a = 1; a < std::ssize(trait.shots); ++a) {
    const int shot = trait.shots[a];
    double sum = model.novelty;
    double count = model.novelty;
    for (int back = 1, b = a - 1; back <= model.recalled_shots; ++back) {
      if (b >= 0 && trait.shots[b] == shot - back) {
        sum += affinity.Of(a, b--);
        ++count;
      }
      fits[shot][back] += std::log(sum / count);
    }
  }
}

// At each shot's middle and at the film's end: the ticks so far, with those of speech discounted.
std::vector<double> QuietClock(const Memory& memory, const EventModel& model) {
  std::vector<double> clock;
  auto line = memory.lines().begin();
  int64_t spoken = 0;
  int64_t spoken_until = 0;
  const auto read = [&](int64_t ticks) {
    for (; line != memory.lines().end() && line->start_ticks() < ticks; ++line) {
      const int64_t from = std::max(line->start_ticks(), spoken_until);
      spoken_until = std::max(line->end_ticks(), from);
      spoken += spoken_until - from;
    }
    const int64_t so_far = spoken - std::max<int64_t>(spoken_until - ticks, 0);
    clock.push_back(static_cast<double>(ticks - so_far) +
                    model.in_speech * static_cast<double>(so_far));
  };
  for (const Shot& shot : memory.shots()) read(std::midpoint(shot.start_ticks(), shot.end_ticks()));
  read(memory.film().duration_ticks());
  return clock;
}

// The logarithm of the odds that each shot starts an event, by timing alone.
std::vector<double> PriorOdds(const Memory& memory, const EventModel& model) {
  const std::vector<double> clock = QuietClock(memory, model);
  const double seconds = SecondsOf(memory.film(), memory.film().duration_ticks());
  const double per_tick = model.density * std::sqrt(seconds) / clock.back();
  std::vector<double> odds(memory.shots_size());
  for (int shot = 1; shot < memory.shots_size(); ++shot) {
    const double expected = per_tick * (clock[shot] - clock[shot - 1]);
    // Below even, so that length alone parts no shots.
    odds[shot] = std::log(expected / (1 + expected));
    if (memory.shots(shot).transition() == Shot::FADE) odds[shot] += model.at_fade;
    if (memory.shots(shot).transition() == Shot::DISSOLVE) odds[shot] += model.at_fade / 2;
  }
  return odds;
}

// The first shots of the likeliest events, by the Viterbi algorithm. A state is how many shots of
// the event have gone before, and the last one stands for any more.
std::vector<int> LikeliestStarts(const Fits& fits, const std::vector<double>& odds) {
  struct Path {
    double score = -std::numeric_limits<double>::infinity();
    int start = 0;
  };
  std::vector<Path> paths(fits.front().size());
  paths.front().score = 0;
  // From the back, so that a tie makes no boundary.
  const auto best = [&] {
    return *std::ranges::max_element(paths.rbegin(), paths.rend(), {}, &Path::score);
  };
  std::vector<int> start_before(fits.size());
  for (int shot = 1; shot < std::ssize(fits); ++shot) {
    const Path ended = best();
    const Path longest = paths.back();
    start_before[shot] = ended.start;
    // NOLINTNEXTLINE(modernize-use-ranges): that version comes with C++23.
    std::shift_right(paths.begin(), paths.end(), 1);
    paths.front() = {ended.score + odds[shot], shot};
    if (longest.score >= paths.back().score) paths.back() = longest;
    for (size_t state = 0; state < paths.size(); ++state) paths[state].score += fits[shot][state];
  }
  std::vector<int> starts{best().start};
  while (starts.back() > 0) starts.push_back(start_before[starts.back()]);
  std::ranges::reverse(starts);
  return starts;
}

}  // namespace

void GroupEvents(Memory& memory, const EventModel& model) {
  memory.clear_events();
  if (memory.shots().empty()) return;
  Fits fits(memory.shots_size(), std::vector<double>(model.recalled_shots + 1));
  for (const Trait& trait : TraitsOf(memory)) AddFits(trait, model, fits);
  std::vector<int> starts = LikeliestStarts(fits, PriorOdds(memory, model));
  starts.push_back(memory.shots_size());
  for (size_t row = 0; row + 1 < starts.size(); ++row) {
    Event& event = *memory.add_events();
    event.set_start_ticks(memory.shots(starts[row]).start_ticks());
    event.set_end_ticks(memory.shots(starts[row + 1] - 1).end_ticks());
    event.set_first_shot(starts[row]);
    event.set_shot_count(starts[row + 1] - starts[row]);
  }
}

}  // namespace cineloom
