#include "agents/revision_tools.h"

#include <algorithm>

#include "agents/editor_tools.h"
#include "agents/editor_words.h"
#include "schema/job.pb.h"

namespace cineloom {

Redressing::Redressing(const EditDraft& draft, const std::vector<std::string>& operations,
                       const EditorSettings& settings, const std::string& music, bool on_beat) {
  const Dressing& before = draft.dressing();
  wishes_.dressing = before;
  wishes_.titled = !before.title.empty();
  wishes_.music.on_beat = on_beat;
  if (before.music) wishes_.music.level_db = before.music->level_db;

  std::set<ToolCue> cues;
  for (const std::string& operation : operations) {
    ReadMoreWishes(operation, wishes_);
    for (const ToolToken& token : EditorWords::BuiltIn().Read(operation)) cues.insert(token.cue);
  }
  ApplySettings(settings, wishes_);
  const auto named = [&](auto... any) { return (cues.contains(any) || ...); };
  new_transitions_ = wishes_.transition || named(ToolCue::kTransitions, ToolCue::kDissolve,
                                                 ToolCue::kWipe, ToolCue::kFade);
  new_chapters_ = wishes_.chapters.wanted || named(ToolCue::kChapters);
  new_summaries_ = wishes_.summaries.wanted || named(ToolCue::kSummaries);

  Dressing& dressing = wishes_.dressing;
  // "No fades" means those at the ends too.
  if (named(ToolCue::kFade) && !wishes_.transition && !named(ToolCue::kMusic, ToolCue::kBetween))
    dressing.fade_in = dressing.fade_out = kNoTime;
  if (!wishes_.titled) dressing.title.clear();
  if (wishes_.titled && before.title.empty() && dressing.cover.title == "")
    dressing.cover.title.reset();

  // The music that it has plays on, unless other music is asked for.
  MusicWish& wish = wishes_.music;
  if (wish.wanted == false) dressing.music.reset();
  wish.wanted = wish.wanted.value_or(!wish.source.empty() || !wish.words.empty() ||
                                     (wish.on_beat && !before.music));
  if (wish.source.empty()) wish.source = music.empty() && before.music ? before.music->file : music;
  if (dressing.music) dressing.music->level_db = wish.level_db;
  if (!dressing.music && wish.wanted == false) wish.on_beat = false;
}

double Redressing::LeadSeconds() const {
  const Cover& cover = wishes_.dressing.cover;
  return cover.opens ? cover.length.Seconds() : 0;
}

Rhythm Redressing::Demands() const {
  EditorWishes wishes = wishes_;
  Brief brief;
  Reconcile(wishes, brief);
  return brief.rhythm;
}

void Redressing::Apply(Desk& desk, EditDraft& draft) const {
  desk.WarnAll(wishes_.warnings);
  for (DraftClip& clip : draft.clips()) {
    if (new_transitions_) clip.clip.transition = {};
    std::erase_if(clip.clip.texts, [&](const ClipText& text) {
      return (new_chapters_ && text.kind == ClipText::Kind::kChapter) ||
             (new_summaries_ && text.kind == ClipText::Kind::kSummary);
    });
  }
  const Brief brief;
  const AllowedFilms allowed(desk.catalogue, Instruction());
  Editor editor(desk, brief, allowed, draft.left_out());
  DressCut(desk, editor, wishes_, draft.ToCut(), [&](const Cut& cut, const std::string& what) {
    draft.dressing() = cut.timeline.dressing;
    for (size_t i = 0; i < draft.clips().size(); ++i) draft.clips()[i].clip = cut.timeline.clips[i];
    desk.history.Post({Agent::kEditor, Agent::kUser, MessageKind::kNote, "dressed: " + what});
  });
}

}  // namespace cineloom
