#include "memory/voice_groups.h"

#include <algorithm>
#include <functional>

#include "compute/kmeans.h"

namespace cineloom {
namespace {

// Long lines are surer, but one speech must not outvote a whole scene.
float WeightOf(const HeardLine& line) { return std::clamp(line.seconds, 0.1F, 5.0F); }

Voice VoiceOfGroup(std::vector<int> members, const std::vector<HeardLine>& lines) {
  Voice voice{std::move(members), 0, {}};
  std::ranges::sort(voice.lines);
  for (const int line : voice.lines) {
    voice.seconds += lines[line].seconds;
    Accumulate(lines[line].voice, WeightOf(lines[line]), voice.print);
  }
  voice.print = Normalised(std::move(voice.print));
  return voice;
}

// The two sides of the direction in which the voice's lines differ most.
std::vector<std::vector<int>> Halve(const Voice& voice, const std::vector<HeardLine>& lines) {
  const auto offset = [&](int line) {
    Embedding off = lines[line].voice;
    Accumulate(voice.print, -Similarity(off, voice.print), off);
    return off;
  };
  Embedding direction = offset(voice.lines.front());
  constexpr int kRounds = 16;
  for (int round = 0; round < kRounds; ++round) {
    Embedding next;
    for (const int line : voice.lines)
      Accumulate(offset(line), WeightOf(lines[line]) * Similarity(lines[line].voice, direction),
                 next);
    direction = Normalised(std::move(next));
  }
  std::vector<std::vector<int>> halves(2);
  for (const int line : voice.lines)
    halves[Similarity(lines[line].voice, direction) >= 0 ? 0 : 1].push_back(line);
  return halves;
}

// Rousseeuw's silhouette of `own` against `other`: how much nearer its lines are to each other.
float Silhouette(const Voice& own, const Voice& other, const std::vector<HeardLine>& lines) {
  if (own.lines.size() < 2 || other.lines.empty()) return 0;
  const auto total = [&](const Voice& voice) {
    std::pair<Embedding, float> sum;
    for (const int line : voice.lines) {
      Accumulate(lines[line].voice, WeightOf(lines[line]), sum.first);
      sum.second += WeightOf(lines[line]);
    }
    return sum;
  };
  const auto [own_sum, own_weight] = total(own);
  const auto [other_sum, other_weight] = total(other);
  float sum = 0;
  for (const int line : own.lines) {
    const float weight = WeightOf(lines[line]);
    const float near =
        1 - (Similarity(lines[line].voice, own_sum) - weight) / (own_weight - weight);
    const float far = 1 - Similarity(lines[line].voice, other_sum) / other_weight;
    sum += weight * (far - near) / std::max({near, far, 0.01F});
  }
  return sum / own_weight;
}

// One microphone or telephone line makes different people sound alike, beyond any fixed threshold.
// They still fall into parts, while one person's lines do not.
std::vector<Voice> SplitMixedVoices(std::vector<Voice> waiting,
                                    const std::vector<HeardLine>& lines) {
  constexpr float kLeastSilhouette = 0.25F;  // Kaufman and Rousseeuw's bound for any structure.
  std::vector<Voice> voices;
  while (!waiting.empty()) {
    Voice voice = std::move(waiting.back());
    waiting.pop_back();
    if (voice.lines.empty()) continue;
    const auto halves = Halve(voice, lines);
    const std::vector<Voice> parts =
        halves[0].empty() || halves[1].empty() ? std::vector<Voice>() : SettleVoices(lines, halves);
    if (!parts.empty() && std::min(Silhouette(parts[0], parts[1], lines),
                                   Silhouette(parts[1], parts[0], lines)) > kLeastSilhouette) {
      waiting.insert(waiting.end(), parts.begin(), parts.end());
    } else {
      voices.push_back(std::move(voice));
    }
  }
  return voices;
}

}  // namespace

std::vector<Voice> SettleVoices(const std::vector<HeardLine>& lines,
                                const std::vector<std::vector<int>>& groups) {
  std::vector<int> members;
  std::vector<float> points;
  std::vector<float> weights;
  std::vector<float> centres;
  for (const std::vector<int>& group : groups) {
    const Embedding centre = VoiceOfGroup(group, lines).print;
    centres.insert(centres.end(), centre.begin(), centre.end());
    for (const int line : group) {
      members.push_back(line);
      points.insert(points.end(), lines[line].voice.begin(), lines[line].voice.end());
      weights.push_back(WeightOf(lines[line]));
    }
  }
  if (members.empty()) return {};
  const Clusters clusters =
      KMeans(points, weights, std::move(centres), static_cast<int>(lines[members[0]].voice.size()));
  std::vector<std::vector<int>> settled(groups.size());
  for (size_t i = 0; i < members.size(); ++i) settled[clusters.members[i]].push_back(members[i]);
  std::vector<Voice> voices;
  voices.reserve(settled.size());
  for (std::vector<int>& group : settled) voices.push_back(VoiceOfGroup(std::move(group), lines));
  return voices;
}

std::vector<Voice> GroupVoices(const std::vector<HeardLine>& lines, float threshold) {
  // A short line's embedding is too noisy to found a voice, and only joins one.
  constexpr float kFoundingSeconds = 1;
  std::vector<ClusterItem> items;
  std::vector<int> long_lines;
  std::vector<int> short_lines;
  for (int line = 0; line < std::ssize(lines); ++line) {
    if (lines[line].voice.empty()) continue;
    const bool founds = lines[line].seconds >= kFoundingSeconds;
    (founds ? long_lines : short_lines).push_back(line);
    if (founds) items.push_back({lines[line].voice, WeightOf(lines[line])});
  }
  std::vector<std::vector<int>> groups = Cluster(items, threshold);
  for (std::vector<int>& group : groups) {
    for (int& item : group) item = long_lines[item];
  }
  std::vector<Voice> voices = SplitMixedVoices(SettleVoices(lines, groups), lines);
  for (const int line : short_lines) {
    BestMatch best;
    for (int voice = 0; voice < std::ssize(voices); ++voice)
      best.Offer(voice, Similarity(lines[line].voice, voices[voice].print));
    if (const int voice = best.Sure(threshold / 2); voice >= 0) {
      voices[voice].lines.push_back(line);
      voices[voice].seconds += lines[line].seconds;
    }
  }
  std::ranges::stable_sort(voices, std::greater(), &Voice::seconds);
  return voices;
}

}  // namespace cineloom
