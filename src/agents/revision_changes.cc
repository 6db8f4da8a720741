#include "agents/revision_changes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "agents/demands.h"
#include "agents/editor_wishes.h"
#include "agents/revision_cuts.h"
#include "base/error.h"
#include "schema/job.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

bool ChangesLength(const AskedChange& change) {
  return change.kind == "resize" || change.kind == "shorten" || change.kind == "lengthen";
}

bool ChangesDressing(const AskedChange& change) {
  return change.kind == "join" || change.kind == "louder" || change.kind == "quieter";
}

bool MeansWholeEdit(const AskedChange& change) {
  return !change.Has("what") || RevisingWords::BuiltIn().Is(change["what"], "whole");
}

Selection SelectionOf(const std::vector<DraftClip>& clips) {
  Selection selection;
  for (const DraftClip& clip : clips) selection.push_back({clip.root, clip.span()});
  return selection;
}

// What "shorter" or "longer" makes of `seconds`. The bound keeps clean cuts from undoing it.
Length RelativeLength(const AskedChange& change, double seconds) {
  const RevisingWords& words = RevisingWords::BuiltIn();
  const bool shorter = change.kind == "shorten";
  double factor = words.Factor(change.Has("little") ? "little" : "usual");
  if (change.Has("much")) factor = words.Factor("much");
  if (change.Has("half")) factor = 0.5;
  double step = shorter ? seconds * (1 - factor) : seconds / factor - seconds;
  if (change.Has("percent")) step = seconds * NumberIn(change["percent"]) / 100;
  if (change.Has("by")) step = LengthIn(change["by"]).target.value_or(0);
  if (shorter) return {seconds - step, {}, seconds - step / 2};
  return {seconds + step, seconds + step / 2, {}};
}

// Runs `work`, and has a refusal name the change.
template <typename Work>
void OnBehalfOf(const AskedChange& change, const Work& work) {
  try {
    work();
  } catch (const RevisionRefused& refusal) {
    throw RevisionRefused(fmt::format("\"{}\" cannot be done: {}", change.text, refusal.what()));
  }
}

}  // namespace

void DraftChanger::Say(const AskedChange& change, const std::string& what, const Clips& clips) {
  std::vector<std::string> stages;
  double seconds = 0;
  for (const DraftClip& clip : clips) {
    if (std::ranges::count(stages, clip.clip.stage) == 0) stages.push_back(clip.clip.stage);
    seconds += clip.Seconds();
  }
  constexpr size_t kMostNamed = 3;
  const std::string of = stages.size() > kMostNamed
                             ? Counted(std::ssize(stages), "stage")
                             : fmt::format("\"{}\"", fmt::join(stages, "\", \""));
  desk_.history.Post({Agent::kEditor, Agent::kUser, MessageKind::kRevision,
                      fmt::format("{}: {} {} ({:.1f} s) of {}", change.text, what,
                                  Counted(std::ssize(clips), "clip"), seconds, of)});
}

std::vector<Selection> DraftChanger::Pick(const std::string& words, const std::string& partner) {
  std::vector<Selection> found = finder_.Find(words, partner);
  const Selection all = JoinSelections(found);
  draft_.Isolate(all);
  if (std::ranges::none_of(draft_.clips(), [&](const auto& clip) { return Selects(all, clip); }))
    throw RevisionRefused(fmt::format("\"{}\" has gone already", words));
  return found;
}

std::optional<Selection> DraftChanger::PickIfShown(const std::string& words) {
  if (finder_.CountsInEdit(words)) return JoinSelections(Pick(words));
  if (RevisingWords::BuiltIn().ReadPlace(words)) return std::nullopt;
  try {
    return JoinSelections(Pick(words));
  } catch (const RevisionRefused&) {
    return std::nullopt;
  }
}

DraftChanger::Clips DraftChanger::Take(const Selection& selection, size_t* place) {
  Clips& clips = draft_.clips();
  const auto stays = [&](const DraftClip& clip) { return !Selects(selection, clip); };
  if (place != nullptr) *place = std::ranges::find_if_not(clips, stays) - clips.begin();
  const auto going = std::ranges::stable_partition(clips, stays);
  Clips taken(going.begin(), going.end());
  clips.erase(going.begin(), going.end());
  return taken;
}

void DraftChanger::Put(const AskedChange& change, const Clips& clips, size_t otherwise) {
  Clips& all = draft_.clips();
  size_t place = otherwise;
  const char* demand = "must_keep_clip";
  if (change.Has("first") || change.Has("last")) {
    place = change.Has("first") ? 0 : all.size();
    demand = change.Has("first") ? "must_open_with" : "must_close_with";
  } else if (change.Has("before") || change.Has("after")) {
    const bool before = change.Has("before");
    const Selection mark =
        JoinSelections(Pick(change[before ? "before" : "after"], change["what"]));
    const auto marked = [&](const DraftClip& clip) { return Selects(mark, clip); };
    place = before ? std::ranges::find_if(all, marked) - all.begin()
                   : all.rend() - std::ranges::find_if(std::views::reverse(all), marked);
  }
  all.insert(all.begin() + std::min(place, all.size()), clips.begin(), clips.end());
  finder_.Remember(SelectionOf(clips));
  demands_.DemandShown(demand, SelectionOf(clips), change.text);
}

// Through the agents' loop: first in the edit's own films, and then in all that it may use.
DraftChanger::Clips DraftChanger::Ground(const std::string& words) {
  Instruction anywhere = instruction_;
  anywhere.set_text(words);
  Instruction nearby = anywhere;
  nearby.clear_sources();
  for (const DraftClip& clip : draft_.first_clips()) {
    if (std::ranges::count(nearby.sources(), clip.clip.film) == 0)
      nearby.add_sources(clip.clip.film);
  }
  std::optional<Plan> plan;
  if (AllowedFilms(desk_.catalogue, anywhere).ids().size() >
      static_cast<size_t>(nearby.sources_size())) {
    try {
      plan = MakePlan(desk_.catalogue, nearby, desk_.thinker);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
    }
  }
  if (!plan || plan->refusal) plan = MakePlan(desk_.catalogue, anywhere, desk_.thinker);
  if (plan->refusal) throw RevisionRefused(*plan->refusal);
  desk_.WarnAll(plan->warnings);
  if (plan->timeline.dressing != Dressing()) {
    desk_.Warn(
        fmt::format("of \"{}\", only the footage was added; ask for the rest by itself", words));
  }
  // The loop's own cut is not the edit's.
  for (const AgentMessage& message : plan->history) {
    if (message.kind >= MessageKind::kPatch) continue;
    desk_.history.Enter(message.stage, message.round);
    desk_.history.Post(message);
  }
  desk_.history.Enter(0, 0);
  Clips clips = draft_.Adopt(plan->timeline.clips, RevisingWords::BuiltIn().Holds(words, "again"));
  for (const DraftClip& clip : clips) {
    std::erase_if(draft_.left_out(), [&](const Passage& hole) {
      return hole.film == clip.film && hole.span.Overlap(clip.span()) > 0;
    });
  }
  return clips;
}

void DraftChanger::LeaveOut(const Clips& gone, const AskedChange& change) {
  std::vector<Passage> footage;
  for (const DraftClip& clip : gone) {
    const bool shown_elsewhere = std::ranges::any_of(draft_.clips(), [&](const DraftClip& other) {
      return other.film == clip.film && other.span().Overlap(clip.span()) > 0;
    });
    if (!shown_elsewhere) footage.push_back(FrameSpan(*clip.film, clip.span(), ""));
  }
  if (!footage.empty()) demands_.DemandLeftOut(std::move(footage), change.text, draft_);
  Say(change, "dropped", gone);
}

void DraftChanger::Drop(const AskedChange& change) {
  const bool keeps = change.kind != "drop";
  const Selection named = change.Has("what") ? JoinSelections(Pick(change["what"])) : Selection();
  Selection going;
  for (const DraftClip& clip : draft_.clips()) {
    const bool added = clip.root >= draft_.first_clips().size();
    if (!clip.spared && Selects(named, clip) != keeps && !(keeps && added))
      going.push_back({clip.root, clip.span()});
  }
  if (!going.empty()) LeaveOut(Take(going), change);
}

void DraftChanger::Spare(const AskedChange& change) {
  const Selection kept = JoinSelections(Pick(change["what"]));
  for (DraftClip& clip : draft_.clips()) clip.spared = clip.spared || Selects(kept, clip);
  demands_.DemandShown("must_keep_clip", kept, change.text);
}

// What the edit does not show yet is added.
void DraftChanger::Move(const AskedChange& change) {
  const std::string what = change["what"];
  Clips clips;
  const bool moves = change.kind == "move" && PickIfShown(what);
  if (moves) {
    for (const Selection& one : Pick(what, change["before"] + change["after"]))
      std::ranges::copy(Take(one), std::back_inserter(clips));
  } else {
    clips = Ground(what);
  }
  Put(change, clips, draft_.clips().size());
  Say(change, moves ? "moved" : "added", clips);
}

void DraftChanger::Swap(const AskedChange& change) {
  const std::string other = change["other"];
  std::vector<Selection> pair = Pick(change["what"], other);
  if (!other.empty()) {
    if (!PickIfShown(other)) {
      Replace(change);
      return;
    }
    pair = {JoinSelections(pair), JoinSelections(Pick(other, change["what"]))};
  }
  if (pair.size() != 2) throw RevisionRefused("it takes two parts to swap");
  std::array<Clips, 2> parts;
  for (const DraftClip& clip : draft_.clips()) {
    if (Selects(pair[0], clip) && Selects(pair[1], clip))
      throw RevisionRefused("the two parts share a clip");
    for (const size_t i : {0, 1}) {
      if (Selects(pair[i], clip)) parts.at(i).push_back(clip);
    }
  }
  Clips swapped;
  for (const DraftClip& clip : draft_.clips()) {
    const size_t side = Selects(pair[0], clip) ? 0 : 1;
    if (!Selects(pair[side], clip)) {
      swapped.push_back(clip);
    } else if (clip.clip.id == parts.at(side).front().clip.id) {
      std::ranges::copy(parts.at(1 - side), std::back_inserter(swapped));
    }
  }
  draft_.clips() = std::move(swapped);
  std::ranges::copy(parts[1], std::back_inserter(parts[0]));
  Say(change, "swapped", parts[0]);
}

void DraftChanger::Replace(const AskedChange& change) {
  const Selection old = JoinSelections(Pick(change["what"]));
  const Clips added = Ground(change["other"]);
  size_t place = 0;
  const Clips gone = Take(old, &place);
  Put(change, added, place);
  LeaveOut(gone, change);
  Say(change, "added", added);
}

void DraftChanger::Repeat(const AskedChange& change) {
  const Selection selection = JoinSelections(Pick(change["what"]));
  std::vector<Clip> copies;
  size_t place = 0;
  for (size_t i = 0; i < draft_.clips().size(); ++i) {
    DraftClip& clip = draft_.clips()[i];
    if (!Selects(selection, clip)) continue;
    clip.may_repeat = true;
    copies.emplace_back(clip.clip).texts.clear();
    place = i + 1;
  }
  const Clips clips = draft_.Adopt(copies, /*may_repeat=*/true);
  Put(change, clips, place);
  Say(change, "repeated", clips);
}

// Passages change places, and keep their own clips in order unless there is only one.
void DraftChanger::Reorder(const AskedChange& change) {
  size_t place = 0;
  const Clips clips = Take(
      MeansWholeEdit(change) ? SelectionOf(draft_.clips()) : JoinSelections(Pick(change["what"])),
      &place);
  const bool by_clip = std::ranges::adjacent_find(clips, IsJoin) == clips.end() ||
                       RevisingWords::BuiltIn().Holds(change.text, "clip_or_shot");
  std::vector<Clips> runs;
  std::vector<const FilmIndex*> films;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (i == 0 || by_clip || IsJoin(clips[i - 1], clips[i])) runs.emplace_back();
    runs.back().push_back(clips[i]);
    if (std::ranges::count(films, clips[i].film) == 0) films.push_back(clips[i].film);
  }
  OrderEpisodes(films);
  if (change.kind == "reverse") {
    std::ranges::reverse(runs);
  } else {
    std::ranges::stable_sort(runs, {}, [&](const Clips& run) {
      return std::pair(std::ranges::find(films, run[0].film), run[0].span().start);
    });
  }
  for (const Clips& run : std::views::reverse(runs))
    draft_.clips().insert(draft_.clips().begin() + place, run.begin(), run.end());
  Say(change, "reordered", clips);
}

void DraftChanger::Resize(const AskedChange& change, const Selection* selection,
                          double lead_seconds) {
  double seconds = 0;
  double spared = 0;
  for (const DraftClip& clip : draft_.clips()) {
    if (selection == nullptr || Selects(*selection, clip)) seconds += clip.Seconds();
    if (selection == nullptr && clip.spared) spared += clip.Seconds();
  }
  const auto less = [](Length length, double taken) {
    for (std::optional<double>* bound : {&length.target, &length.min, &length.max}) {
      if (*bound) **bound -= taken;
    }
    if (length.target.value_or(length.max.value_or(1)) <= 0)
      throw RevisionRefused("that leaves no time for the footage");
    return length;
  };
  const bool stated = change.Has("to");
  const Length length = stated
                            ? less(LengthIn(change["to"]), selection != nullptr ? 0 : lead_seconds)
                            : RelativeLength(change, seconds);
  if (!length.stated()) throw RevisionRefused("give the length in seconds or minutes");
  const double before = draft_.Seconds();
  desk_.WarnAll(ResizeDraft(draft_, selection, less(length, spared)));

  if (selection == nullptr) demands_.DemandLength(stated ? length : Length());
  if (selection != nullptr || !stated) {
    const LengthDemand demand{"", "", length, {}};
    demands_.DemandSeconds(selection, demand.Least(), demand.Most(), change.text);
  }
  desk_.history.Post({Agent::kEditor, Agent::kUser, MessageKind::kRevision,
                      fmt::format("{}: {:.1f} s became {:.1f} s", change.text, seconds,
                                  seconds + draft_.Seconds() - before)});
}

void DraftChanger::MakeOne(const AskedChange& change) {
  using Maker = void (DraftChanger::*)(const AskedChange&);
  static const std::map<std::string, Maker> makers = {
      {"drop", &DraftChanger::Drop},     {"keep_only", &DraftChanger::Drop},
      {"rest", &DraftChanger::Drop},     {"keep", &DraftChanger::Spare},
      {"move", &DraftChanger::Move},     {"add", &DraftChanger::Move},
      {"swap", &DraftChanger::Swap},     {"replace", &DraftChanger::Replace},
      {"repeat", &DraftChanger::Repeat}, {"reverse", &DraftChanger::Reorder},
      {"sort", &DraftChanger::Reorder}};
  (this->*makers.at(change.kind))(change);
}

void DraftChanger::Make(std::vector<AskedChange> changes, double lead_seconds) {
  std::erase_if(changes, ChangesDressing);
  std::ranges::stable_partition(changes, [](const auto& change) { return change.kind == "keep"; });
  const auto lengths = std::ranges::stable_partition(changes, std::not_fn(ChangesLength));
  std::ranges::stable_partition(lengths, std::not_fn(MeansWholeEdit));
  for (const AskedChange& change : std::span(changes.begin(), lengths.begin()))
    OnBehalfOf(change, [&] { MakeOne(change); });
  if (draft_.clips().empty()) throw RevisionRefused("it would leave nothing of the edit");
  CleanDraft(draft_);
  for (const AskedChange& change : lengths) {
    OnBehalfOf(change, [&] {
      if (MeansWholeEdit(change)) {
        Resize(change, nullptr, lead_seconds);
        return;
      }
      for (const Selection& one : Pick(change["what"])) Resize(change, &one, lead_seconds);
    });
  }
  draft_.MendJoins();
}

void DraftChanger::Finish(const std::vector<AskedChange>& changes) {
  for (const AskedChange& change : changes) {
    if (!ChangesDressing(change)) continue;
    OnBehalfOf(change, [&] {
      if (change.kind == "join") {
        const EditorWishes wishes = ReadWishes("", {change["other"]});
        const Selection into = Pick(change["before"] + change["after"]).back();
        const auto clip = std::ranges::find_if(
            draft_.clips(), [&](const DraftClip& one) { return Selects(into, one); });
        if (clip == draft_.clips().begin() || clip == draft_.clips().end())
          throw RevisionRefused("the edit has no join there");
        const Transition::Style style = wishes.transition.value_or(Transition::Style::kCut);
        clip->clip.transition = {
            style, style == Transition::Style::kCut ? kNoTime : wishes.transition_length};
        return;
      }
      std::optional<Music>& music = draft_.dressing().music;
      if (!music) throw RevisionRefused("the edit has no music");
      const double step = RevisingWords::BuiltIn().louder_db();
      music->level_db += change.kind == "louder" ? step : -step;
    });
  }
}

}  // namespace cineloom
