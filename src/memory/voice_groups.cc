#include "memory/voice_groups.h"

#include <algorithm>
#include <functional>

#include "compute/kmeans.h"

namespace cineloom {
namespace {

// Long lines are surer, but one speech must not outvote a whole scene.
float WeightOf(const HeardLine& line) { return std::clamp(line.seconds, 0.1F, 5.0F); }

Voice VoiceOf(std::vector<int> members, const std::vector<HeardLine>& lines) {
  Voice voice{std::move(members), 0, {}};
  std::ranges::sort(voice.lines);
  for (const int line : voice.lines) {
    voice.seconds += lines[line].seconds;
    Accumulate(lines[line].voice, WeightOf(lines[line]), voice.print);
  }
  voice.print = Normalised(std::move(voice.print));
  return voice;
}

std::vector<Voice> Join(const std::vector<Voice>& parts, const std::vector<HeardLine>& lines,
                        float threshold) {
  std::vector<ClusterItem> items;
  items.reserve(parts.size());
  for (const Voice& part : parts) items.push_back({part.print, std::max(part.seconds, 0.1F)});
  std::vector<Voice> voices;
  for (const std::vector<int>& cluster : Cluster(items, threshold)) {
    std::vector<int> members;
    for (const int part : cluster)
      members.insert(members.end(), parts[part].lines.begin(), parts[part].lines.end());
    voices.push_back(VoiceOf(std::move(members), lines));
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
    const Embedding centre = VoiceOf(group, lines).print;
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
  for (std::vector<int>& group : settled) voices.push_back(VoiceOf(std::move(group), lines));
  return voices;
}

std::vector<Voice> GroupVoices(const std::vector<HeardLine>& lines, float threshold) {
  // A short line's embedding is too noisy to found a voice, and only joins one.
  constexpr float kFoundingSeconds = 1;
  std::vector<Voice> voices;
  std::vector<int> short_lines;
  for (int line = 0; line < std::ssize(lines); ++line) {
    if (lines[line].voice.empty()) continue;
    if (lines[line].seconds >= kFoundingSeconds) {
      voices.push_back(VoiceOf({line}, lines));
    } else {
      short_lines.push_back(line);
    }
  }
  std::vector<std::vector<int>> groups;
  for (Voice& voice : Join(voices, lines, threshold)) groups.push_back(std::move(voice.lines));
  voices = SettleVoices(lines, groups);
  std::erase_if(voices, [](const Voice& voice) { return voice.lines.empty(); });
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
