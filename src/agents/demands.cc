#include "agents/demands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "agents/messages.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

// RefineCut's two seconds, or for a short edit a share of it.
constexpr double kTargetToleranceSeconds = 2;
constexpr double kTargetToleranceShare = 0.25;
// Half a second, less what rounding to frames may take.
constexpr double kFlashSeconds = 0.45;

std::string PassageGroup(const Passage& passage) {
  return fmt::format("passage {}", passage.serial + 1);
}
std::string FilmGroup(const Passage& passage) { return "film " + passage.film->id(); }
std::string StageGroup(size_t index) { return fmt::format("stage {}", index + 1); }

void Demand(Ledger& ledger, std::string item_id, const char* type, Json spec, std::string words) {
  ledger.push_back({std::move(item_id), type, ShareJson(std::move(spec)), std::move(words)});
}

void DemandLength(const LengthDemand& demand, Ledger& ledger) {
  const Length& length = demand.length;
  const auto words = [&](const Length& part) {
    return fmt::format("{} were asked for{}", LengthInWords(part), demand.subject);
  };
  Json range = Json::object();
  if (!demand.groups.empty()) {
    range = {{"clip_ids", demand.groups}, {"min_sec", demand.Least()}};
    if (std::isfinite(demand.Most())) range["max_sec"] = demand.Most();
    Demand(ledger, demand.item_id, "duration_range", range, words(length));
    return;
  }
  if (length.target) {
    Demand(ledger, demand.item_id, "target_duration",
           {{"value_sec", *length.target}, {"tolerance_sec", demand.Tolerance()}},
           words({length.target, {}, {}}));
  }
  if (length.min) range["min_sec"] = *length.min;
  if (length.max) range["max_sec"] = *length.max;
  if (!range.empty()) {
    Demand(ledger, "length_limits", "duration_range", range, words({{}, length.min, length.max}));
  }
}

void DemandStages(const Brief& brief, Ledger& ledger) {
  Strings stages;
  for (size_t i = 0; i < brief.stages.size(); ++i) stages.push_back(StageGroup(i));
  Demand(ledger, "stages", "must_keep_clip", {{"clip_ids", stages}}, "every stage was to be shown");
  if (stages.size() == 1 || brief.order == Brief::Order::kChronological) return;
  if (brief.order == Brief::Order::kReversed) std::ranges::reverse(stages);
  Demand(ledger, "opening", "must_open_with", {{"clip_id", stages.front()}},
         "the edit was to open with " + stages.front());
  Demand(ledger, "closing", "must_close_with", {{"clip_id", stages.back()}},
         "the edit was to close with " + stages.back());
  Demand(ledger, "order", "clip_order", {{"clip_ids", stages}}, "the stages were to be in order");
}

void DemandRhythm(const Rhythm& rhythm, Ledger& ledger) {
  Json pacing = Json::object();
  if (rhythm.min_average_seconds) pacing["min_avg_sec"] = *rhythm.min_average_seconds;
  if (rhythm.max_average_seconds) pacing["max_avg_sec"] = *rhythm.max_average_seconds;
  if (rhythm.trend != Rhythm::Trend::kAny) {
    pacing["trend"] = rhythm.trend == Rhythm::Trend::kFaster ? "accelerating" : "decelerating";
  }
  if (!pacing.empty()) Demand(ledger, "pacing", "pacing", pacing, "a pace was asked for");
  if (!rhythm.transitions.empty()) {
    Demand(ledger, "transitions", "transition_style", {{"styles", rhythm.transitions}},
           fmt::format("joins by {} were asked for", fmt::join(rhythm.transitions, " or ")));
  }
  if (rhythm.bpm) {
    Demand(ledger, "tempo", "music_sync_bpm", {{"bpm", *rhythm.bpm}},
           fmt::format("{:g} beats a minute were asked for", *rhythm.bpm));
  }
  if (rhythm.on_beat) {
    Demand(ledger, "beat", "music_sync_beat", Json::object(), "cuts on the beat were asked for");
  }
}

}  // namespace

Strings GroupsOf(const Passage& passage) {
  return {PassageGroup(passage), FilmGroup(passage), StageGroup(passage.stage_number)};
}

std::string ExclusionGroup(int index) { return fmt::format("exclusion {}", index + 1); }

double LengthDemand::Tolerance() const {
  return std::min(kTargetToleranceSeconds, kTargetToleranceShare * length.target.value_or(0));
}

double LengthDemand::Least() const {
  return std::max(length.min.value_or(0), length.target.value_or(0) - Tolerance());
}

double LengthDemand::Most() const {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  return std::min(length.max.value_or(kEndless), length.target.value_or(kEndless) + Tolerance());
}

std::vector<LengthDemand> LengthDemands(const Brief& brief, const std::vector<Passage>& passages) {
  Strings each;
  std::set<std::string> films;
  for (const Passage& passage : passages) {
    each.push_back(PassageGroup(passage));
    films.insert(FilmGroup(passage));
  }
  std::vector<LengthDemand> demands = {
      {"length", "", brief.length, {}},
      {"length_of_each", " each passage", brief.length_of_each, each},
      {"length_of_each_film",
       " each film",
       brief.length_of_each_film,
       {films.begin(), films.end()}}};
  for (size_t i = 0; i < brief.stages.size(); ++i) {
    const Stage& stage = brief.stages[i];
    demands.push_back({fmt::format("length_of_stage_{}", i + 1),
                       fmt::format(" \"{}\"", Join(stage.parts).text),
                       stage.length,
                       {StageGroup(i)}});
  }
  std::erase_if(demands, [](const LengthDemand& demand) { return !demand.length.stated(); });
  return demands;
}

double ShortestClipSeconds(const Brief& brief) {
  // Whoever asks for flashes gets them.
  const Length& each = brief.length_of_each;
  const double asked = each.target.value_or(each.max.value_or(kFlashSeconds));
  return asked < kFlashSeconds ? 0 : kFlashSeconds;
}

Ledger LedgerFor(const Brief& brief, const std::vector<Passage>& passages) {
  Ledger ledger;
  DemandStages(brief, ledger);
  for (int i = 0; i < std::ssize(brief.exclusions); ++i) {
    Demand(ledger, fmt::format("exclusion_{}", i + 1), "must_exclude_clip",
           {{"clip_ids", Strings{ExclusionGroup(i)}}},
           fmt::format("\"{}\" was to be left out", brief.exclusions[i].text));
  }
  for (const LengthDemand& demand : LengthDemands(brief, passages)) DemandLength(demand, ledger);
  DemandRhythm(brief.rhythm, ledger);
  Demand(ledger, "repeats", "no_repeated_footage", Json::object(), "no repeat was asked for");
  Demand(ledger, "words", "no_cut_in_word", Json::object(), "cuts should fall between words");
  Demand(ledger, "flashes", "no_flash_frames", {{"min_sec", ShortestClipSeconds(brief)}},
         "no shot should only flash by");
  return ledger;
}

}  // namespace cineloom
