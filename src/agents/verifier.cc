#include "agents/verifier.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "agents/demands.h"
#include "agents/messages.h"
#include "timeline/patch.h"

namespace cineloom {
namespace {

bool RunsInto(const Clip& before, const Clip& after) {
  return before.film == after.film && before.end == after.start;
}

}  // namespace

LedgerView ViewOfMusic(const Timeline& timeline) {
  LedgerView view;
  if (const std::optional<Music>& music = timeline.dressing.music; music && music->bpm > 0) {
    view.bpm = music->bpm;
    view.beat_offset_ms =
        1000 * (music->beat_offset.Seconds() - music->offset.Seconds() - timeline.Lead().Seconds());
  }
  return view;
}

LedgerView Verifier::View(const Timeline& timeline, const Cut& cut) {
  const std::vector<Clip>& clips = timeline.clips;
  LedgerView view = ViewOfMusic(timeline);
  for (size_t i = 0; i < clips.size(); ++i) {
    const Clip& clip = clips[i];
    // A film's own cut within a passage is no join of ours.
    if (i > 0 && (cut.passage_of_clip[i - 1] != cut.passage_of_clip[i] ||
                  clip.transition.style != Transition::Style::kCut)) {
      view.transitions.emplace_back(NameOf(clip.transition.style));
    }
    const Passage& passage = cut.passages[cut.passage_of_clip[i]];
    const Span span{clip.start.ticks, clip.end.ticks};
    const Span shot = passage.film->shots()[clip.shot];
    const SpeechMap& speech = editor_.cutter().SpeechOf(*passage.film);
    const bool own_start =
        !passage.IsGiven(span.start) && (i == 0 || !RunsInto(clips[i - 1], clip));
    const bool own_end =
        !passage.IsGiven(span.end) && (i + 1 == clips.size() || !RunsInto(clip, clips[i + 1]));
    LedgerClip& seen = view.clips.emplace_back(LedgerClip{
        .id = clip.id,
        .seconds = clip.Length().Seconds(),
        .groups = GroupsOf(passage),
        .source = clip.film,
        .source_in_seconds = clip.start.Seconds(),
        .may_be_short =
            (!own_start || span.start == shot.start) && (!own_end || span.end == shot.end),
        .may_repeat = passage.may_repeat,
        .cuts_word =
            (own_start && speech.Breaks(span.start)) || (own_end && speech.Breaks(span.end))});
    for (const Passage& hole : editor_.excluded()) {
      if (hole.film == passage.film && hole.span.Overlap(span) > 0) {
        seen.groups.push_back(ExclusionGroup(hole.stage_number));
      }
    }
  }
  return view;
}

Verifier::Trial Verifier::Try(const Cut& cut) {
  Trial trial{ShareJson(PatchBetween(timeline_, cut.timeline)), {}, ledger_};
  trial.timeline = ApplyPatch(timeline_, *trial.patch);
  Recompute(View(trial.timeline, cut), trial.ledger);
  return trial;
}

void Verifier::Keep(Trial trial, AgentMessage message) {
  timeline_ = std::move(trial.timeline);
  ledger_ = std::move(trial.ledger);
  history_.Post(std::move(message));
  history_.Post(LedgerMessage(ledger_));
}

void Verifier::Begin(const Cut& cut) {
  Trial trial = Try(cut);
  AgentMessage message = PatchMessage(*trial.patch, "");
  Keep(std::move(trial), std::move(message));
}

void Verifier::Adopt(const Cut& cut, const std::string& what) {
  Trial trial = Try(cut);
  AgentMessage message = PatchMessage(*trial.patch, "");
  message.text = what;
  Keep(std::move(trial), std::move(message));
}

bool Verifier::Offer(const Cut& cut, size_t entry) {
  Trial trial = Try(cut);
  const std::string item_id = ledger_[entry].item_id;
  const bool regresses = Regresses(ledger_, trial.ledger);
  if (!regresses && trial.ledger[entry].faults < ledger_[entry].faults) {
    AgentMessage message = PatchMessage(*trial.patch, item_id);
    Keep(std::move(trial), std::move(message));
    return true;
  }
  history_.Post({Agent::kVerifier, Agent::kEditor, MessageKind::kRejection,
                 fmt::format("the patch for {} {}", item_id,
                             regresses ? "would worsen the ledger" : "does not mend it"),
                 LedgerMessage(trial.ledger).payload});
  return false;
}

}  // namespace cineloom
