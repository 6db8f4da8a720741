#include "agents/revision_cuts.h"

#include <algorithm>

#include "agents/clean_cuts.h"

namespace cineloom {
namespace {

using ClipsOfPassages = std::vector<std::vector<DraftClip>>;

ClipsOfPassages ClipsByPassage(const EditDraft& draft, const Cut& cut) {
  ClipsOfPassages clips(cut.passages.size());
  for (size_t i = 0; i < draft.clips().size(); ++i)
    clips[cut.passage_of_clip[i]].push_back(draft.clips()[i]);
  return clips;
}

// A timeline keeps no core, but the cues that most of a passage's clips cite are why it is there.
void RecoverCore(const std::vector<DraftClip>& clips, Passage& passage) {
  const FilmIndex& film = *passage.film;
  int64_t most = 0;
  for (int entry = 0; entry < std::ssize(film.entries()); ++entry) {
    const Span cue = film.entries()[entry].span;
    if (cue.Overlap(passage.span) <= 0) continue;
    const std::string citation = Cite(film, entry);
    const int64_t count = std::ranges::count_if(clips, [&](const DraftClip& clip) {
      return clip.clip.evidence.find(citation) != std::string::npos;
    });
    if (count > most) {
      most = count;
      passage.focus = passage.core = cue.Within(passage.span);
      passage.evidence = citation;
    } else if (count == most && count > 0) {
      passage.core = passage.core.Hull(cue.Within(passage.span));
    }
  }
  if (most == 0) passage.evidence = clips.front().clip.evidence;
}

// Lets it grow up to what is left out, and up to or halfway to another passage.
void GiveRoom(const EditDraft& draft, const std::vector<Passage>& all, bool others_grow,
              bool beyond_scene, Passage& passage) {
  const FilmIndex& film = *passage.film;
  const Span own = passage.span;
  Span room = film.Whole();
  if (!beyond_scene && !film.scenes().empty())
    room = film.scenes()[film.SceneAt(own.start)].Hull(film.scenes()[film.SceneAt(own.end - 1)]);
  const auto avoid = [&](const Passage& other, int share) {
    if (other.film != &film) return;
    if (other.span.start < own.start)
      room.start = std::max(room.start, own.start - (own.start - other.span.end) / share);
    if (other.span.end > own.end)
      room.end = std::min(room.end, own.end + (other.span.start - own.end) / share);
  };
  for (const Passage& hole : draft.left_out()) avoid(hole, 1);
  for (const Passage& other : all) avoid(other, others_grow ? 2 : 1);
  passage.room = room.Hull(own);
}

// An end that is settled counts as given, unless it is clean and `loosely` lets it move.
void PinEnds(EditDraft& draft, bool loosely, Passage& passage) {
  const FilmIndex& film = *passage.film;
  const auto pinned = [&](int64_t end) {
    return draft.IsSettled(film, end) && (!loosely || draft.cutter().SpeechOf(film).Breaks(end));
  };
  const Span span = passage.span;
  passage.given = {pinned(span.start) ? span.start : -1,
                   pinned(span.end) ? span.end : film.Whole().end + 1};
}

// The clips that show the passage now. Those of `old` that stay keep their ids.
std::vector<DraftClip> Recut(EditDraft& draft, const Passage& passage,
                             const std::vector<DraftClip>& old, ClipEvidence& evidence) {
  if (passage.span == old.front().span().Hull(old.back().span())) return old;
  const FilmIndex& film = *passage.film;
  std::vector<DraftClip> clips;
  for (int shot = film.ShotAt(passage.span.start); shot <= film.ShotAt(passage.span.end - 1);
       ++shot) {
    const Span part = passage.span.Within(film.shots()[shot]);
    const DraftClip& nearest = *std::ranges::max_element(
        old, {}, [&](const DraftClip& one) { return one.span().Overlap(part); });
    DraftClip& clip = clips.emplace_back(nearest);
    if (nearest.clip.shot != shot) {
      clip.clip.id = draft.NewId();
      clip.clip.transition = {};
      clip.clip.texts.clear();
    }
    if (nearest.span() != part) clip.clip.evidence = evidence.For(passage, part);
    clip.clip.shot = shot;
    clip.clip.start.ticks = part.start;
    clip.clip.end.ticks = part.end;
  }
  // What opened the passage still does.
  const Clip& opener = old.front().clip;
  for (DraftClip& clip : clips) {
    if (clip.clip.id != opener.id) continue;
    clip.clip.transition = {};
    clip.clip.texts.clear();
  }
  Clip& first = clips.front().clip;
  first.transition = opener.transition;
  first.texts.insert(first.texts.begin(), opener.texts.begin(), opener.texts.end());
  return clips;
}

// A passage that is not among `passages` goes.
void ShowPassages(EditDraft& draft, const std::vector<Passage>& passages,
                  const ClipsOfPassages& old) {
  ClipEvidence evidence;
  draft.clips().clear();
  for (const Passage& passage : passages) {
    std::ranges::move(Recut(draft, passage, old[passage.serial], evidence),
                      std::back_inserter(draft.clips()));
  }
}

}  // namespace

std::vector<std::string> ResizeDraft(EditDraft& draft, const Selection* selection,
                                     const Length& length) {
  const auto changes = [&](const DraftClip& clip) {
    return selection == nullptr ? !clip.spared : Selects(*selection, clip);
  };
  const Cut cut = draft.ToCut(changes);
  const ClipsOfPassages old = ClipsByPassage(draft, cut);
  std::vector<Passage> changing;
  std::vector<Passage> staying;
  for (const Passage& passage : cut.passages)
    (changes(old[passage.serial].front()) ? changing : staying).push_back(passage);
  if (changing.empty()) throw RevisionRefused("nothing of it is left to change");

  // Beyond its scene, a passage shows something else, so it goes there only if it must.
  const double least = length.target.value_or(length.min.value_or(0));
  for (const bool beyond_scene : {false, true}) {
    double room = 0;
    for (Passage& passage : changing) {
      GiveRoom(draft, cut.passages, changing.size() > 1, beyond_scene, passage);
      room += passage.film->Seconds(passage.room.Length());
    }
    if (room >= least) break;
  }
  for (Passage& passage : changing) RecoverCore(old[passage.serial], passage);
  std::vector<std::string> warnings = draft.cutter().Fit(length, changing);

  for (Passage& passage : changing) PinEnds(draft, /*loosely=*/true, passage);
  std::vector<Passage> fences = draft.left_out();
  fences.insert(fences.end(), staying.begin(), staying.end());
  const std::array demands = {LengthDemand{"", "", length, {}}};
  CleanCuts(draft.cutter(), {demands, fences, ShortestClipSeconds(Brief())}, changing);

  changing.insert(changing.end(), staying.begin(), staying.end());
  std::ranges::sort(changing, {}, &Passage::serial);
  ShowPassages(draft, changing, old);
  return warnings;
}

void CleanDraft(EditDraft& draft) {
  Cut cut = draft.ToCut();
  const ClipsOfPassages old = ClipsByPassage(draft, cut);
  for (Passage& passage : cut.passages) {
    RecoverCore(old[passage.serial], passage);
    PinEnds(draft, /*loosely=*/false, passage);
  }
  CleanCuts(draft.cutter(), {{}, draft.left_out(), ShortestClipSeconds(Brief())}, cut.passages);
  ShowPassages(draft, cut.passages, old);
}

}  // namespace cineloom
