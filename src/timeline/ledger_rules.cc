#include "timeline/ledger_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/error.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

constexpr double kEpsilon = kLedgerEpsilon;
constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr size_t kMostFaultsNamed = 3;

[[noreturn]] void FailSpec(const char* key, std::string_view kind, const Json& value) {
  throw Error(ErrorKind::kBadInput,
              fmt::format("\"{}\" must be {}, not {}", key, kind, value.dump()));
}

RuleVerdict PassIf(bool passes, std::string evidence) {
  return {passes ? 0 : 1, std::move(evidence)};
}

RuleVerdict Tally(const Strings& faults, std::string otherwise) {
  if (faults.empty()) return {0, std::move(otherwise)};
  const size_t named = std::min(faults.size(), kMostFaultsNamed);
  std::string evidence = fmt::to_string(fmt::join(std::span(faults).first(named), "; "));
  if (named < faults.size()) evidence += fmt::format("; and {} more", faults.size() - named);
  return {static_cast<int>(faults.size()), evidence};
}

std::string Lasts(std::string_view what, double seconds, bool too_short) {
  return fmt::format("{} lasts {}{:.2f} s", what, too_short ? "only " : "", seconds);
}

RuleVerdict NearLength(const LedgerFacts& facts, double target, double tolerance) {
  const double total = facts.starts.back();
  const bool near = std::abs(total - target) <= tolerance + kEpsilon;
  return PassIf(near, Lasts("the edit", total, !near && total < target));
}

RuleVerdict TargetDuration(const RuleSpec& spec, const LedgerFacts& facts) {
  return NearLength(facts, spec.Number("value_sec"),
                    spec.Number("tolerance_sec", kUsualSlackSeconds));
}

RuleVerdict DurationTolerance(const RuleSpec& spec, const LedgerFacts& facts) {
  if (!facts.view.target_seconds) {
    throw Error(ErrorKind::kBadInput, "duration_tolerance needs the task's target_duration");
  }
  return NearLength(facts, *facts.view.target_seconds, spec.Number("tolerance_sec"));
}

RuleVerdict MustKeepClip(const RuleSpec& spec, const LedgerFacts& facts) {
  Strings faults;
  for (const std::string& id : spec.Texts("clip_ids")) {
    if (facts.Places(id).empty()) faults.push_back(id + " is missing");
  }
  return Tally(faults, "all appear");
}

RuleVerdict MustExcludeClip(const RuleSpec& spec, const LedgerFacts& facts) {
  Strings faults;
  for (const std::string& id : spec.Texts("clip_ids")) {
    for (const size_t place : facts.Places(id)) {
      faults.push_back(fmt::format("{} appears at {:.2f} s", id, facts.starts[place]));
    }
  }
  return Tally(faults, "none appears");
}

RuleVerdict MustOpenWith(const RuleSpec& spec, const LedgerFacts& facts) {
  const std::span<const size_t> places = facts.Places(spec.Text("clip_id"));
  if (facts.view.clips.empty()) return {1, "there are no clips"};
  return PassIf(!places.empty() && places.front() == 0, "it opens with " + facts.view.clips[0].id);
}

RuleVerdict MustCloseWith(const RuleSpec& spec, const LedgerFacts& facts) {
  const std::span<const size_t> places = facts.Places(spec.Text("clip_id"));
  if (facts.view.clips.empty()) return {1, "there are no clips"};
  return PassIf(!places.empty() && places.back() + 1 == facts.view.clips.size(),
                "it closes with " + facts.view.clips.back().id);
}

RuleVerdict MaxRepeatsPerClip(const RuleSpec& spec, const LedgerFacts& facts) {
  const double most = spec.Number("max_count");
  std::map<std::string_view, int> counts;
  for (const LedgerClip& clip : facts.view.clips) ++counts[clip.id];
  Strings faults;
  for (const auto& [id, count] : counts) {
    if (count > most + kEpsilon) faults.push_back(fmt::format("{} appears {} times", id, count));
  }
  return Tally(faults, "no clip appears more often");
}

RuleVerdict NoRepeatWithinSeconds(const RuleSpec& spec, const LedgerFacts& facts) {
  const double least = spec.Number("seconds");
  std::map<std::string_view, double> ends;
  Strings faults;
  for (size_t i = 0; i < facts.view.clips.size(); ++i) {
    const auto [end, first] = ends.try_emplace(facts.view.clips[i].id);
    if (const double gap = facts.starts[i] - end->second; !first && gap < least - kEpsilon) {
      faults.push_back(fmt::format("{} returns after {:.2f} s", end->first, gap));
    }
    end->second = facts.starts[i + 1];
  }
  return Tally(faults, "no clip returns sooner");
}

RuleVerdict Pacing(const RuleSpec& spec, const LedgerFacts& facts) {
  const double least = spec.Number("min_avg_sec", 0);
  const double most = spec.Number("max_avg_sec", kUnbounded);
  const std::string trend = spec.Has("trend") ? spec.Text("trend") : "any";
  if (trend != "any" && trend != "accelerating" && trend != "decelerating") {
    FailSpec("trend", "any, accelerating or decelerating", trend);
  }
  const std::vector<LedgerClip>& clips = facts.view.clips;
  if (clips.empty()) return {1, "there are no clips"};
  const double mean = facts.starts.back() / static_cast<double>(clips.size());
  const std::string average = fmt::format("clips last {:.2f} s on average", mean);
  Strings faults;
  if (mean < least - kEpsilon || mean > most + kEpsilon) faults.push_back(average);
  const bool faster = trend == "accelerating";
  for (size_t i = 1; i < clips.size() && trend != "any"; ++i) {
    const double rise = clips[i].seconds - clips[i - 1].seconds;
    if ((faster ? rise : -rise) > kEpsilon) {
      faults.push_back(
          fmt::format("{} is {} than the clip before", clips[i].id, faster ? "longer" : "shorter"));
    }
  }
  return Tally(faults, average);
}

RuleVerdict TransitionStyle(const RuleSpec& spec, const LedgerFacts& facts) {
  const Strings styles = spec.Texts("styles");
  std::map<std::string_view, int> others;
  for (const std::string& transition : facts.view.transitions) {
    if (std::ranges::count(styles, transition) == 0) ++others[transition];
  }
  Strings faults;
  for (const auto& [style, count] : others) {
    faults.push_back(fmt::format("{} of the joins are by {}", count, style));
  }
  return Tally(faults, "every transition is listed");
}

RuleVerdict MusicSyncBpm(const RuleSpec& spec, const LedgerFacts& facts) {
  const double wanted = spec.Number("bpm");
  const double tolerance = spec.Number("tolerance_bpm", kUsualSlackBpm);
  const std::optional<double> bpm = facts.view.bpm;
  if (!bpm) return {1, "the edit has no music"};
  return PassIf(std::abs(*bpm - wanted) <= tolerance + kEpsilon,
                fmt::format("the music has {:g} beats a minute", *bpm));
}

RuleVerdict MusicSyncBeat(const RuleSpec& spec, const LedgerFacts& facts) {
  const double tolerance = spec.Number("tolerance_ms", kUsualBeatSlackMs) / 1000;
  const double least = spec.Number("min_fraction", kUsualShareOnBeat);
  const std::optional<double> bpm = facts.view.bpm;
  if (!bpm || *bpm <= 0) return {1, "the edit has no music"};
  const size_t cuts = std::max<size_t>(facts.view.clips.size(), 1) - 1;
  size_t on_beat = 0;
  for (size_t cut = 1; cut <= cuts; ++cut) {
    const double off =
        std::remainder(facts.starts[cut] - facts.view.beat_offset_ms / 1000, 60 / *bpm);
    if (std::abs(off) <= tolerance + kEpsilon) ++on_beat;
  }
  const double share = cuts == 0 ? 1 : static_cast<double>(on_beat) / static_cast<double>(cuts);
  return PassIf(share >= least - kEpsilon,
                fmt::format("{} of {} cuts are on a beat", on_beat, cuts));
}

// The lower-cased alphanumeric words, each between spaces, so that a phrase is a substring.
std::string SpacedWords(const std::string& text) {
  icu::UnicodeString lower = icu::UnicodeString::fromUTF8(text);
  lower.toLower(icu::Locale::getRoot()).append(u' ');
  icu::UnicodeString words(u' ');
  for (int32_t i = 0; i < lower.length(); i = lower.moveIndex32(i, 1)) {
    if (const UChar32 sign = lower.char32At(i); u_isalnum(sign) != 0) {
      words.append(sign);
    } else if (words[words.length() - 1] != u' ') {
      words.append(u' ');
    }
  }
  std::string bytes;
  words.toUTF8String(bytes);
  return bytes;
}

// Each tag of the spec, with whether some clip has it.
std::vector<std::pair<std::string, bool>> FindTags(const RuleSpec& spec, const LedgerFacts& facts) {
  // Two spaces part the captions, and no phrase holds two.
  std::string captions;
  for (const LedgerClip& clip : facts.view.clips) {
    for (const std::string& caption : clip.captions) captions += SpacedWords(caption);
  }
  std::vector<std::pair<std::string, bool>> found;
  for (const std::string& tag : spec.Texts("tags")) {
    const std::string words = SpacedWords(tag);
    if (words == " ") FailSpec("tags", "texts with a letter or digit", tag);
    found.emplace_back(tag, captions.find(words) != std::string::npos);
  }
  return found;
}

RuleVerdict TagInclusion(const RuleSpec& spec, const LedgerFacts& facts) {
  Strings faults;
  for (const auto& [tag, found] : FindTags(spec, facts)) {
    if (!found) faults.push_back(fmt::format("no clip has \"{}\"", tag));
  }
  return Tally(faults, "each tag is on a clip");
}

RuleVerdict TagExclusion(const RuleSpec& spec, const LedgerFacts& facts) {
  Strings faults;
  for (const auto& [tag, found] : FindTags(spec, facts)) {
    if (found) faults.push_back(fmt::format("a clip has \"{}\"", tag));
  }
  return Tally(faults, "no clip has any");
}

RuleVerdict DurationRange(const RuleSpec& spec, const LedgerFacts& facts) {
  const double least = spec.Number("min_sec", 0) - kEpsilon;
  const double most = spec.Number("max_sec", kUnbounded) + kEpsilon;
  if (!spec.Has("clip_ids")) {
    const double total = facts.starts.back();
    return PassIf(least <= total && total <= most, Lasts("the edit", total, total < least));
  }
  Strings faults;
  for (const std::string& id : spec.Texts("clip_ids")) {
    double total = 0;
    for (const size_t place : facts.Places(id)) total += facts.view.clips[place].seconds;
    if (total < least || total > most) faults.push_back(Lasts(id, total, total < least));
  }
  return Tally(faults, "each is in range");
}

RuleVerdict ClipOrder(const RuleSpec& spec, const LedgerFacts& facts) {
  Strings faults;
  size_t reached = 0;
  for (const std::string& id : spec.Texts("clip_ids")) {
    const std::span<const size_t> places = facts.Places(id);
    if (places.empty()) continue;
    if (places.front() < reached) faults.push_back(id + " comes too early");
    reached = std::max(reached, places.back());
  }
  return Tally(faults, "they are in order");
}

RuleVerdict NoFlashFrames(const RuleSpec& spec, const LedgerFacts& facts) {
  const double least = spec.Number("min_sec");
  Strings faults;
  for (const LedgerClip& clip : facts.view.clips) {
    if (!clip.may_be_short && clip.seconds < least - kEpsilon) {
      faults.push_back(Lasts(clip.id, clip.seconds, true));
    }
  }
  return Tally(faults, "no clip is a flash");
}

RuleVerdict NoCutInWord(const RuleSpec& /*spec*/, const LedgerFacts& facts) {
  Strings faults;
  for (const LedgerClip& clip : facts.view.clips) {
    if (clip.cuts_word) faults.push_back(clip.id + " is cut while somebody speaks");
  }
  return Tally(faults, "no cut falls inside speech");
}

RuleVerdict NoRepeatedFootage(const RuleSpec& spec, const LedgerFacts& facts) {
  const double tolerance = spec.Number("tolerance_sec", 0);
  std::vector<const LedgerClip*> clips;
  for (const LedgerClip& clip : facts.view.clips) {
    if (!clip.may_repeat) clips.push_back(&clip);
  }
  std::ranges::stable_sort(clips, {}, [](const LedgerClip* clip) {
    return std::tie(clip->source, clip->source_in_seconds);
  });
  const auto out = [](const LedgerClip* clip) { return clip->source_in_seconds + clip->seconds; };
  Strings faults;
  const LedgerClip* furthest = nullptr;
  for (const LedgerClip* clip : clips) {
    const bool same_source = furthest != nullptr && furthest->source == clip->source;
    if (same_source &&
        std::min(out(furthest), out(clip)) - clip->source_in_seconds > tolerance + kEpsilon) {
      faults.push_back(fmt::format("{} and {} show the same footage", furthest->id, clip->id));
    }
    if (!same_source || out(clip) > out(furthest)) furthest = clip;
  }
  return Tally(faults, "nothing is shown twice");
}

struct NamedRule {
  std::string_view type;
  LedgerRule rule;
  bool own = false;
};

constexpr auto kRules = std::to_array<NamedRule>({
    {"target_duration", TargetDuration},
    {"duration_tolerance", DurationTolerance},
    {"must_keep_clip", MustKeepClip},
    {"must_exclude_clip", MustExcludeClip},
    {"must_open_with", MustOpenWith},
    {"must_close_with", MustCloseWith},
    {"max_repeats_per_clip", MaxRepeatsPerClip},
    {"no_repeat_within_seconds", NoRepeatWithinSeconds},
    {"pacing", Pacing},
    {"transition_style", TransitionStyle},
    {"music_sync_bpm", MusicSyncBpm},
    {"music_sync_beat", MusicSyncBeat},
    {"tag_inclusion", TagInclusion},
    {"tag_exclusion", TagExclusion},
    {"duration_range", DurationRange, true},
    {"clip_order", ClipOrder, true},
    {"no_flash_frames", NoFlashFrames, true},
    {"no_cut_in_word", NoCutInWord, true},
    {"no_repeated_footage", NoRepeatedFootage, true},
});

}  // namespace

bool HasTag(const Strings& captions, const std::string& tag) {
  const std::string words = SpacedWords(tag);
  return std::ranges::any_of(captions, [&](const std::string& caption) {
    return SpacedWords(caption).find(words) != std::string::npos;
  });
}

bool RuleSpec::Has(const char* key) const {
  return json_.contains(key) && !json_.at(key).is_null();
}

const Json& RuleSpec::At(const char* key) const {
  if (!Has(key)) throw Error(ErrorKind::kBadInput, fmt::format("its spec lacks \"{}\"", key));
  return json_.at(key);
}

double RuleSpec::Number(const char* key) const {
  if (!At(key).is_number()) FailSpec(key, "a number", At(key));
  return At(key).get<double>();
}

double RuleSpec::Number(const char* key, double otherwise) const {
  return Has(key) ? Number(key) : otherwise;
}

std::string RuleSpec::Text(const char* key) const {
  if (!At(key).is_string()) FailSpec(key, "a text", At(key));
  return At(key).get<std::string>();
}

Strings RuleSpec::Texts(const char* key) const {
  const Json& list = At(key);
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
    FailSpec(key, "an array of texts", list);
  }
  return list.get<Strings>();
}

LedgerFacts::LedgerFacts(const LedgerView& of) : view(of), starts{0} {
  for (size_t i = 0; i < view.clips.size(); ++i) {
    starts.push_back(starts.back() + view.clips[i].seconds);
    places[view.clips[i].id].push_back(i);
    for (const std::string& group : view.clips[i].groups) places[group].push_back(i);
  }
}

std::span<const size_t> LedgerFacts::Places(const std::string& name) const {
  const auto found = places.find(name);
  return found == places.end() ? std::span<const size_t>() : found->second;
}

LedgerRule FindRule(std::string_view type, LedgerTypes types) {
  std::vector<std::string_view> known;
  for (const NamedRule& named : kRules) {
    if (named.own && types == LedgerTypes::kRefineCut) continue;
    if (named.type == type) return named.rule;
    known.push_back(named.type);
  }
  throw Error(ErrorKind::kBadInput,
              fmt::format("there is no type \"{}\"; use one of {}", type, fmt::join(known, ", ")));
}

}  // namespace cineloom
