#include "refinecut/demands.h"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "timeline/ledger_rules.h"

namespace cineloom::refinecut {
namespace {

Range Around(double value, double slack) { return {value - slack, value + slack}; }

class DemandMerger {
 public:
  explicit DemandMerger(const Task& task) : placeholders_(PlaceholderIds(*task.first_timeline)) {
    demands_.clips = task.pool;
    demands_.target_seconds = task.target_seconds;
  }

  void Add(const LedgerEntry& entry) {
    const RuleSpec spec(*entry.spec);
    AddTiming(entry.type, spec);
    AddContent(entry.type, spec);
  }

  Demands Finish() && {
    for (int clip = 0; clip < std::ssize(demands_.clips); ++clip) {
      if (!IsExcluded(demands_.clips[clip])) demands_.usable.push_back(clip);
    }
    for (Want& want : demands_.wants) {
      const bool exists = !want.clips.empty();
      std::erase_if(want.clips, [&](int clip) { return IsExcluded(demands_.clips[clip]); });
      if (!want.clips.empty()) continue;
      if (want.is_tag) {
        demands_.clash = exists ? fmt::format("every clip with \"{}\" is excluded", want.name)
                                : fmt::format("no clip has \"{}\"", want.name);
      } else {
        demands_.clash = fmt::format("{} must appear, and is {}", want.name,
                                     exists ? "excluded" : "not in the pool");
      }
    }
    return std::move(demands_);
  }

 private:
  void AddTiming(const std::string& type, const RuleSpec& spec) {
    Demands& all = demands_;
    if (type == "target_duration") {
      all.total = all.total.Within(
          Around(spec.Number("value_sec"), spec.Number("tolerance_sec", kUsualSlackSeconds)));
    } else if (type == "duration_tolerance") {
      all.total = all.total.Within(Around(all.target_seconds, spec.Number("tolerance_sec")));
    } else if (type == "no_repeat_within_seconds") {
      all.least_gap_seconds = std::max(all.least_gap_seconds, spec.Number("seconds"));
    } else if (type == "pacing") {
      all.average =
          all.average.Within({spec.Number("min_avg_sec", 0), spec.Number("max_avg_sec", kEndless)});
      const std::string trend = spec.Has("trend") ? spec.Text("trend") : "";
      all.accelerates = all.accelerates || trend == "accelerating";
      all.decelerates = all.decelerates || trend == "decelerating";
    } else if (type == "music_sync_bpm") {
      all.needs_music = true;
      all.bpm =
          all.bpm.Within(Around(spec.Number("bpm"), spec.Number("tolerance_bpm", kUsualSlackBpm)));
    } else if (type == "music_sync_beat") {
      all.needs_music = true;
      all.beat_slack_seconds =
          std::min(all.beat_slack_seconds, spec.Number("tolerance_ms", kUsualBeatSlackMs) / 1000);
      all.share_on_beat =
          std::max(all.share_on_beat, spec.Number("min_fraction", kUsualShareOnBeat));
    }
  }

  void AddContent(const std::string& type, const RuleSpec& spec) {
    if (type == "must_keep_clip") {
      for (const std::string& id : spec.Texts("clip_ids")) WantClip(id);
    } else if (type == "must_exclude_clip") {
      for (const std::string& id : spec.Texts("clip_ids")) excluded_ids_.insert(id);
    } else if (type == "must_open_with") {
      Pin(demands_.opening, spec.Text("clip_id"), "open");
    } else if (type == "must_close_with") {
      Pin(demands_.closing, spec.Text("clip_id"), "close");
    } else if (type == "max_repeats_per_clip") {
      demands_.most_uses =
          std::min(demands_.most_uses, std::floor(spec.Number("max_count") + kLedgerEpsilon));
    } else if (type == "transition_style") {
      AllowOnly(spec.Texts("styles"));
    } else if (type == "tag_inclusion") {
      for (const std::string& tag : spec.Texts("tags")) WantTag(tag);
    } else if (type == "tag_exclusion") {
      for (const std::string& tag : spec.Texts("tags")) excluded_tags_.insert(tag);
    }
  }

  std::optional<int> WantClip(const std::string& id) {
    std::vector<PoolClip>& clips = demands_.clips;
    const auto place =
        static_cast<int>(std::ranges::find(clips, id, &PoolClip::id) - clips.begin());
    Want& want = demands_.wants.emplace_back(Want{id, false, {}});
    if (place == std::ssize(clips)) {
      if (std::ranges::count(placeholders_, id) == 0) return std::nullopt;
      clips.push_back({id, kEndless, {}});
    }
    return want.clips.emplace_back(place);
  }

  void WantTag(const std::string& tag) {
    Want& want = demands_.wants.emplace_back(Want{tag, true, {}});
    for (int clip = 0; clip < std::ssize(demands_.clips); ++clip) {
      if (HasTag(demands_.clips[clip].captions, tag)) want.clips.push_back(clip);
    }
  }

  void Pin(std::optional<int>& end, const std::string& id, const char* verb) {
    const std::optional<int> clip = WantClip(id);
    if (end && end != clip)
      demands_.clash =
          fmt::format("it cannot {} with both {} and {}", verb, demands_.clips[*end].id, id);
    end = clip;
  }

  void AllowOnly(const std::vector<std::string>& styles) {
    std::vector<std::string> shared = demands_.styles.value_or(styles);
    std::erase_if(shared,
                  [&](const std::string& style) { return std::ranges::count(styles, style) == 0; });
    demands_.styles = std::move(shared);
  }

  bool IsExcluded(const PoolClip& clip) const {
    return excluded_ids_.contains(clip.id) ||
           std::ranges::any_of(excluded_tags_,
                               [&](const std::string& tag) { return HasTag(clip.captions, tag); });
  }

  std::vector<std::string> placeholders_;
  std::set<std::string> excluded_ids_;
  std::set<std::string> excluded_tags_;
  Demands demands_;
};

}  // namespace

Range Demands::TotalFor(int count) const {
  const auto segments = static_cast<double>(count);
  return total.Within({segments * average.low, segments * average.high});
}

Demands MergeDemands(const Task& task, const Ledger& entries) {
  DemandMerger merger(task);
  for (const LedgerEntry& entry : entries) merger.Add(entry);
  return std::move(merger).Finish();
}

}  // namespace cineloom::refinecut
