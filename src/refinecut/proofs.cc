#include "refinecut/proofs.h"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <set>

#include "text/strings.h"

namespace cineloom::refinecut {
namespace {

std::string PlainImpossibility(const Demands& all) {
  const auto is_void = [](Range range) { return range.IsEmpty() || range.high < 0; };
  if (!all.clash.empty()) return all.clash;
  if (is_void(all.total))
    return fmt::format("it must last at least {:g} s and at most {:g} s", all.total.low,
                       all.total.high);
  if (is_void(all.average)) {
    return fmt::format("segments must average at least {:g} s and at most {:g} s", all.average.low,
                       all.average.high);
  }
  if (is_void(all.bpm))
    return fmt::format("the tempo must be at least {:g} and at most {:g}", all.bpm.low,
                       all.bpm.high);
  if (all.share_on_beat > 1 + kLedgerEpsilon) return "more than all cuts must be on a beat";
  return all.most_uses < 1 ? "no clip may appear even once" : "";
}

// The clips that must appear by name, and the one that both opens and closes a second time if
// others come between.
std::multiset<int> ForcedUses(const Demands& all) {
  std::multiset<int> forced;
  for (const Want& want : all.wants) {
    if (want.clips.size() == 1 && !forced.contains(want.clips[0])) forced.insert(want.clips[0]);
  }
  if (all.opening && all.opening == all.closing && forced.size() > 1) forced.insert(*all.opening);
  return forced;
}

// Tags that share no clip need a segment each.
int FewestSegments(const Demands& all, const std::multiset<int>& forced) {
  std::set<int> taken(forced.begin(), forced.end());
  auto count = static_cast<int>(forced.size());
  for (const Want& want : all.wants) {
    if (std::ranges::any_of(want.clips, [&](int clip) { return taken.contains(clip); })) continue;
    taken.insert(want.clips.begin(), want.clips.end());
    ++count;
  }
  return std::max(count, 1);
}

double MostUses(const Demands& all) {
  if (all.least_gap_seconds <= kLedgerEpsilon) return all.most_uses;
  const double gaps = (all.total.high + kLedgerEpsilon) / (all.least_gap_seconds - kLedgerEpsilon);
  return std::min(all.most_uses, std::floor(gaps) + 1);
}

// Under a trend, the clip at the long end bounds every segment.
double LongestAllowed(const Demands& all) {
  double longest = kEndless;
  if (all.accelerates && all.opening) longest = all.clips[*all.opening].seconds;
  if (all.decelerates && all.closing) longest = std::min(longest, all.clips[*all.closing].seconds);
  return longest;
}

// The most that each segment can last: first those that are forced, and then the others, longest
// first. It stops just past kMostSegments.
std::vector<double> BestLengths(const Demands& all, const std::multiset<int>& forced,
                                bool with_placeholders) {
  const double longest = LongestAllowed(all);
  std::vector<double> lengths;
  lengths.reserve(kMostSegments + 1);
  for (const int clip : forced) lengths.push_back(std::min(all.clips[clip].seconds, longest));
  if (with_placeholders) lengths.resize(kMostSegments + 1, longest);
  std::vector<int> clips = all.usable;
  std::ranges::sort(clips, std::greater(), [&](int clip) { return all.clips[clip].seconds; });
  const auto most_uses = static_cast<size_t>(std::min<double>(MostUses(all), kMostSegments + 1));
  for (const int clip : clips) {
    for (size_t use = forced.count(clip); use < most_uses && lengths.size() <= kMostSegments; ++use)
      lengths.push_back(std::min(all.clips[clip].seconds, longest));
  }
  return lengths;
}

// Why there can be only one segment; empty if there can be more.
std::string CauseOfOneSegment(const Demands& all) {
  if (all.styles && all.styles->empty()) return "no transition is allowed";
  if (all.opening && all.opening == all.closing && MostUses(all) < 2)
    return all.clips[*all.opening].id + " must open and close it without returning";
  return "";
}

}  // namespace

Prospect Reason(const Demands& demands, bool with_placeholders) {
  Prospect prospect{{}, PlainImpossibility(demands)};
  if (!prospect.impossibility.empty()) return prospect;
  const std::multiset<int> forced = ForcedUses(demands);
  const int fewest = FewestSegments(demands, forced);
  std::vector<double> lengths = BestLengths(demands, forced, with_placeholders);
  if (lengths.empty()) return {{}, "no clip of the pool may appear"};
  const std::string alone = CauseOfOneSegment(demands);
  if (!alone.empty()) {
    if (fewest > 1) return {{}, fmt::format("it needs {} segments, but {}", fewest, alone)};
    lengths.resize(1);
  }

  double reach = 0;
  std::string cause = fmt::format(
      "no number of segments from {} to {} averages {:g} to {:g} s and lasts {:g} to {:g} s",
      fewest, lengths.size() > kMostSegments ? "any" : std::to_string(lengths.size()),
      demands.average.low, demands.average.high, demands.total.low, demands.total.high);
  for (int count = 1; count <= std::min<int64_t>(std::ssize(lengths), kMostSegments); ++count) {
    reach += lengths[count - 1];
    const Range total = demands.TotalFor(count);
    if (count < fewest || total.IsEmpty()) continue;
    if (reach + count * 2 * kLedgerEpsilon >= total.low) {
      prospect.counts.push_back(count);
    } else {
      cause = fmt::format("the clips are too short: {} can last {:g} s, and would need {:g} s",
                          Counted(count, "segment"), reach, total.low);
    }
  }
  const bool more_might_pass = lengths.size() > kMostSegments &&
                               kMostSegments * demands.average.low <= demands.total.high &&
                               std::ranges::max(lengths) + kLedgerEpsilon >= demands.average.low;
  if (prospect.counts.empty() && !more_might_pass) prospect.impossibility = cause;
  return prospect;
}

}  // namespace cineloom::refinecut
