#include "agents/revision_ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "agents/catalogue.h"
#include "agents/demands.h"
#include "agents/messages.h"
#include "agents/orchestrator.h"
#include "agents/thinker.h"
#include "agents/verifier.h"
#include "schema/job.pb.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kOwnEntryPrefix = "change_";

// Stages lose their numbers when they move, so a revised edit knows them by their words.
std::string NamedStageGroup(const std::string& stage) { return fmt::format("stage \"{}\"", stage); }

std::string ChangeGroup(size_t index) { return fmt::format("change {}", index + 1); }

std::vector<std::string> GroupsOfClip(const DraftClip& clip, const std::vector<Selection>& changes,
                                      const std::vector<Passage>& left_out) {
  std::vector<std::string> groups = {NamedStageGroup(clip.clip.stage), "film " + clip.clip.film};
  for (size_t change = 0; change < changes.size(); ++change) {
    if (Selects(changes[change], clip)) groups.push_back(ChangeGroup(change));
  }
  for (const Passage& hole : left_out) {
    if (hole.film == clip.film && hole.span.Overlap(clip.span()) > 0)
      groups.push_back(ExclusionGroup(hole.stage_number));
  }
  return groups;
}

bool HoldsOrAbsent(const Ledger& ledger, const std::string& type) {
  const auto entry = std::ranges::find(ledger, type, &LedgerEntry::type);
  return entry == ledger.end() || entry->satisfied();
}

AgentMessage LeftOutMessage(const std::vector<Passage>& left_out) {
  Json list = Json::array();
  for (const Passage& hole : left_out) {
    list.push_back({{"exclusion", hole.stage_number + 1},
                    {"film", hole.film->id()},
                    {"start", hole.film->Seconds(hole.span.start)},
                    {"end", hole.film->Seconds(hole.span.end)}});
  }
  return {Agent::kManager, Agent::kEditor, MessageKind::kExclusion,
          fmt::format("stretches that stay left out: {}", list.size()),
          ShareJson({{"left_out", list}})};
}

// From the last revision's record; or else the instruction's exclusions are looked for again.
std::vector<Passage> RecallLeftOut(Desk& desk, const Plan& last, const Instruction& instruction) {
  for (const AgentMessage& message : last.history) {
    if (!message.payload || !message.payload->contains("left_out")) continue;
    std::vector<Passage> holes;
    for (const Json& hole : message.payload->at("left_out")) {
      const std::string id = hole.at("film");
      if (std::ranges::count(desk.catalogue.film_ids(), id) == 0) continue;
      const FilmIndex& film = desk.catalogue.Index(id);
      holes.push_back(
          FrameSpan(film, {film.Ticks(hole.at("start")), film.Ticks(hole.at("end"))}, ""));
      holes.back().stage_number = hole.at("exclusion").get<int>() - 1;
    }
    return holes;
  }
  if (std::ranges::count(last.ledger, "must_exclude_clip", &LedgerEntry::type) == 0) return {};
  Instruction narrowed;
  for (const auto& [id, fingerprint] : last.timeline.fingerprints) narrowed.add_sources(id);
  const Brief brief = desk.thinker.ReadInstruction(
      instruction.text(), AllowedFilms(desk.catalogue, instruction).ids(), desk.history);
  return Orchestrator(desk, brief, AllowedFilms(desk.catalogue, narrowed)).excluded();
}

// The new name of each "stage N": that of the clips which show most of what was found for it.
std::map<std::string, std::string> StageNames(const Plan& last) {
  std::map<std::string, std::string> names;
  for (const AgentMessage& message : last.history) {
    if (message.kind != MessageKind::kFound || !message.payload) continue;
    std::map<std::string, double> shared;
    for (const Json& passage : message.payload->value("passages", Json::array())) {
      for (const Clip& clip : last.timeline.clips) {
        if (passage.at("film") != clip.film) continue;
        shared[clip.stage] +=
            std::max(0.0, std::min(clip.end.Seconds(), passage.at("end").get<double>()) -
                              std::max(clip.start.Seconds(), passage.at("start").get<double>()));
      }
    }
    const auto most = std::ranges::max_element(shared, {}, [](auto& one) { return one.second; });
    if (most != shared.end())
      names[fmt::format("stage {}", message.stage)] = NamedStageGroup(most->first);
  }
  return names;
}

}  // namespace

StandingDemands::StandingDemands(Desk& desk, const Plan& last, const Instruction& instruction,
                                 EditDraft& draft)
    : trusts_settled_ends_(HoldsOrAbsent(last.ledger, "no_cut_in_word") &&
                           HoldsOrAbsent(last.ledger, "no_flash_frames")) {
  draft.left_out() = RecallLeftOut(desk, last, instruction);
  for (Passage& hole : draft.left_out()) hole.span = draft.cutter().Snap(*hole.film, hole.span);
  if (HoldsOrAbsent(last.ledger, "no_repeated_footage")) {
    for (DraftClip& clip : draft.clips()) {
      clip.may_repeat = std::ranges::any_of(draft.clips(), [&](const DraftClip& other) {
        return &other != &clip && other.film == clip.film && other.span().Overlap(clip.span()) > 0;
      });
    }
  }
  ledger_ = last.ledger;
  std::erase_if(
      ledger_, [](const LedgerEntry& entry) { return entry.item_id.starts_with(kOwnEntryPrefix); });
  NameStages(last);
  // An entry that now judges the same timeline otherwise speaks of groups that are no longer known.
  Ledger again = ledger_;
  Recompute(View(draft), again);
  Ledger kept;
  for (size_t i = 0; i < ledger_.size(); ++i) {
    if (again[i].satisfied() != ledger_[i].satisfied()) continue;
    inherited_.insert(kept.emplace_back(ledger_[i]).item_id);
  }
  ledger_ = std::move(kept);
  TakeFrom(Brief());
}

void StandingDemands::NameStages(const Plan& last) {
  const std::map<std::string, std::string> names = StageNames(last);
  for (LedgerEntry& entry : ledger_) {
    Json spec = entry.spec->flatten();
    for (Json& value : spec) {
      const auto name = value.is_string() ? names.find(value.get<std::string>()) : names.end();
      if (name == names.end()) continue;
      if (entry.demand.ends_with(name->first)) {
        entry.demand.replace(entry.demand.size() - name->first.size(), name->first.size(),
                             name->second);
      }
      value = name->second;
    }
    if (entry.spec->contains("clip_id") || entry.spec->contains("clip_ids"))
      entry.spec = ShareJson(spec.unflatten());
  }
}

bool StandingDemands::Has(const std::string& type) const {
  return std::ranges::count(ledger_, type, &LedgerEntry::type) > 0;
}

// Takes the brief's entries, and those that every edit has if they are missing.
void StandingDemands::TakeFrom(Brief brief) {
  brief.stages.emplace_back().parts.emplace_back();
  for (LedgerEntry& entry : LedgerFor(brief, {})) {
    if (entry.type == "must_keep_clip") continue;
    const auto old = std::ranges::find(ledger_, entry.item_id, &LedgerEntry::item_id);
    if (old == ledger_.end()) {
      ledger_.push_back(std::move(entry));
    } else if (!entry.type.starts_with("no_")) {
      inherited_.erase(entry.item_id);
      *old = std::move(entry);
    }
  }
}

void StandingDemands::DemandShown(const char* type, Selection selection, const std::string& words) {
  const std::string group = ChangeGroup(groups_.size());
  groups_.push_back(std::move(selection));
  ledger_.push_back({fmt::format("{}{}", kOwnEntryPrefix, groups_.size()), type,
                     ShareJson(std::string_view(type) == "must_keep_clip"
                                   ? Json{{"clip_ids", Json::array({group})}}
                                   : Json{{"clip_id", group}}),
                     fmt::format("\"{}\" was asked for", words)});
}

void StandingDemands::DemandSeconds(const Selection* selection, double least, double most,
                                    const std::string& words) {
  Json spec{{"min_sec", least}};
  if (std::isfinite(most)) spec["max_sec"] = most;
  if (selection != nullptr) spec["clip_ids"] = Json::array({ChangeGroup(groups_.size())});
  // Clips that grow stay with their roots.
  Selection& group = groups_.emplace_back(selection == nullptr ? Selection() : *selection);
  for (RootPart& part : group) part.span = {0, std::numeric_limits<int64_t>::max()};
  ledger_.push_back({fmt::format("{}{}", kOwnEntryPrefix, groups_.size()), "duration_range",
                     ShareJson(spec), fmt::format("\"{}\" was asked for", words)});
}

void StandingDemands::DemandLength(const Length& length) {
  std::erase_if(ledger_, [](const LedgerEntry& one) { return one.item_id.starts_with("length"); });
  Brief brief;
  brief.length = length;
  TakeFrom(brief);
}

void StandingDemands::DemandRhythm(const Rhythm& rhythm) {
  Brief brief;
  brief.rhythm = rhythm;
  TakeFrom(brief);
}

void StandingDemands::DemandLeftOut(std::vector<Passage> footage, const std::string& words,
                                    EditDraft& draft) {
  int index = 0;
  const auto id = [&] { return fmt::format("exclusion_{}", index + 1); };
  while (std::ranges::count(ledger_, id(), &LedgerEntry::item_id) > 0 ||
         std::ranges::count(draft.left_out(), index, &Passage::stage_number) > 0) {
    ++index;
  }
  for (Passage& hole : footage) {
    hole.stage_number = index;
    draft.left_out().push_back(std::move(hole));
  }
  ledger_.push_back({id(), "must_exclude_clip",
                     ShareJson({{"clip_ids", Json::array({ExclusionGroup(index)})}}),
                     fmt::format("\"{}\" was asked for", words)});
}

LedgerView StandingDemands::View(EditDraft& draft) const {
  const std::vector<DraftClip>& clips = draft.clips();
  LedgerView view = ViewOfMusic(draft.ToTimeline());
  for (size_t i = 0; i < clips.size(); ++i) {
    const DraftClip& clip = clips[i];
    const FilmIndex& film = *clip.film;
    const Span span = clip.span();
    const Transition::Style style = clip.clip.transition.style;
    if (i > 0 && (IsJoin(clips[i - 1], clip) || style != Transition::Style::kCut))
      view.transitions.emplace_back(NameOf(style));
    const auto ours = [&](int64_t end) {
      return !trusts_settled_ends_ || !draft.IsSettled(film, end);
    };
    const bool own_start = ours(span.start) && (i == 0 || !clips[i - 1].RunsInto(clip));
    const bool own_end = ours(span.end) && (i + 1 == clips.size() || !clip.RunsInto(clips[i + 1]));
    const Span shot = film.shots()[clip.clip.shot];
    const SpeechMap& speech = draft.cutter().SpeechOf(film);
    view.clips.push_back(LedgerClip{.id = clip.clip.id,
                                    .seconds = clip.Seconds(),
                                    .groups = GroupsOfClip(clip, groups_, draft.left_out()),
                                    .source = film.id(),
                                    .source_in_seconds = film.Seconds(span.start),
                                    .may_be_short = (!own_start || span.start == shot.start) &&
                                                    (!own_end || span.end == shot.end),
                                    .may_repeat = clip.may_repeat,
                                    .cuts_word = (own_start && speech.Breaks(span.start)) ||
                                                 (own_end && speech.Breaks(span.end))});
  }
  return view;
}

Ledger StandingDemands::Settle(Desk& desk, EditDraft& draft, bool overruled) {
  Recompute(View(draft), ledger_);
  std::erase_if(ledger_, [&](const LedgerEntry& entry) {
    constexpr auto kOverrulable = std::to_array<std::string_view>(
        {"must_keep_clip", "must_open_with", "must_close_with", "clip_order", "transition_style"});
    const bool of_lost_music = entry.type.starts_with("music") && !draft.dressing().music;
    const bool goes = overruled && !entry.satisfied() && inherited_.contains(entry.item_id) &&
                      (std::ranges::count(kOverrulable, entry.type) > 0 || of_lost_music ||
                       entry.item_id.starts_with("length_of"));
    if (goes) {
      desk.history.Post({Agent::kManager, Agent::kVerifier, MessageKind::kNote,
                         fmt::format("the follow-up overrules this: {}", entry.demand)});
    }
    return goes;
  });
  if (!draft.left_out().empty() || Has("must_exclude_clip"))
    desk.history.Post(LeftOutMessage(draft.left_out()));
  for (const LedgerEntry& entry : ledger_) {
    if (!entry.satisfied()) desk.Warn(fmt::format("{}, but {}", entry.demand, entry.evidence));
  }
  return ledger_;
}

}  // namespace cineloom
