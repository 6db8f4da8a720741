#include "agents/revision_draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/catalogue.h"
#include "base/error.h"
#include "schema/film_time.h"

namespace cineloom {

bool Selects(const Selection& selection, const DraftClip& clip) {
  return std::ranges::any_of(selection, [&](const RootPart& part) {
    return part.root == clip.root && part.span.Overlap(clip.span()) > 0;
  });
}

EditDraft::EditDraft(const Catalogue& catalogue, const Timeline& timeline)
    : catalogue_(catalogue),
      cutter_(catalogue.corpus()),
      dressing_(timeline.dressing),
      first_count_(timeline.clips.size()) {
  for (const auto& [id, fingerprint] : timeline.fingerprints) {
    if (id == dressing_.cover.film) cover_fingerprint_ = fingerprint;
    if (std::ranges::count(timeline.clips, id, &Clip::film) == 0) continue;
    if (std::ranges::count(catalogue.film_ids(), id) == 0 ||
        catalogue.Index(id).memory().film().fingerprint() != fingerprint) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("the archives lack the film {} that the edit was made from; give "
                              "--archives the folder that has it",
                              id));
    }
  }
  for (const Clip& clip : timeline.clips) {
    roots_.emplace_back(Load(clip)).root = ids_.size();
    ids_.insert(clip.id);
  }
  clips_ = roots_;
  SettleEnds(clips_);

  std::vector<Transition> joins;
  for (size_t i = 1; i < clips_.size(); ++i) {
    if (IsJoin(clips_[i - 1], clips_[i])) joins.push_back(clips_[i].clip.transition);
  }
  if (!joins.empty() && std::ranges::count(joins, joins[0]) == std::ssize(joins))
    usual_transition_ = joins[0];
}

DraftClip EditDraft::Load(const Clip& clip) const {
  DraftClip loaded{clip, &catalogue_.Index(clip.film)};
  const FilmIndex& film = *loaded.film;
  const Rational tick = TickOf(film.memory().film());
  loaded.clip.start = {clip.start.In(tick), tick};
  loaded.clip.end = {clip.end.In(tick), tick};
  if (loaded.span().Length() <= 0 || loaded.span().Within(film.Whole()) != loaded.span()) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("clip {} runs from {:.3f} s to {:.3f} s, which {} does not hold: it "
                            "ends at {:.3f} s",
                            clip.id, clip.start.Seconds(), clip.end.Seconds(), clip.film,
                            film.Seconds(film.Whole().end)));
  }
  loaded.clip.shot = film.ShotAt(loaded.span().start);
  return loaded;
}

void EditDraft::SettleEnds(const std::vector<DraftClip>& clips) {
  for (size_t i = 0; i < clips.size(); ++i) {
    const DraftClip& clip = clips[i];
    if (i == 0 || !clips[i - 1].RunsInto(clip)) Settle(*clip.film, clip.span().start);
    if (i + 1 == clips.size() || !clip.RunsInto(clips[i + 1])) Settle(*clip.film, clip.span().end);
  }
}

std::vector<DraftClip> EditDraft::Adopt(const std::vector<Clip>& clips, bool may_repeat) {
  std::vector<DraftClip> adopted;
  for (const Clip& clip : clips) {
    DraftClip& one = adopted.emplace_back(Load(clip));
    one.clip.id = NewId();
    one.root = roots_.size();
    one.may_repeat = may_repeat;
    roots_.push_back(one);
  }
  SettleEnds(adopted);
  return adopted;
}

void EditDraft::Reset(const Timeline& timeline) {
  std::vector<DraftClip> clips = EditDraft(catalogue_, timeline).clips_;
  for (DraftClip& clip : clips) {
    clip.may_repeat = std::ranges::any_of(clips_, [&](const DraftClip& old) {
      return old.may_repeat && old.clip.id == clip.clip.id;
    });
  }
  clips_ = std::move(clips);
  dressing_ = timeline.dressing;
}

void EditDraft::Isolate(const Selection& selection) {
  for (const RootPart& part : selection) {
    for (const int64_t at : {part.span.start, part.span.end}) {
      const auto split = std::ranges::find_if(clips_, [&](const DraftClip& clip) {
        return clip.root == part.root && clip.span().start < at && at < clip.span().end;
      });
      if (split == clips_.end()) continue;
      DraftClip rest = *split;
      rest.clip.id = NewId();
      rest.clip.start.ticks = split->clip.end.ticks = at;
      rest.clip.transition = {};
      rest.clip.texts.clear();
      clips_.insert(split + 1, std::move(rest));
    }
  }
}

std::string EditDraft::NewId() {
  // Above all that there are, so that an id which has gone is seldom used again.
  int64_t number = 1;
  for (const std::string& id : ids_) {
    constexpr size_t kLongestCounted = 10;
    if (id.size() > 1 && id.size() < kLongestCounted && id[0] == 'c' &&
        id.find_first_not_of("0123456789", 1) == std::string::npos) {
      number = std::max<int64_t>(number, std::stoll(id.substr(1)) + 1);
    }
  }
  while (!ids_.insert(fmt::format("c{}", number)).second) ++number;
  return fmt::format("c{}", number);
}

double EditDraft::Seconds() const {
  double seconds = 0;
  for (const DraftClip& clip : clips_) seconds += clip.Seconds();
  return seconds;
}

Timeline EditDraft::ToTimeline() const {
  Timeline timeline;
  timeline.dressing = dressing_;
  if (!dressing_.cover.film.empty())
    timeline.fingerprints[dressing_.cover.film] = cover_fingerprint_;
  for (const DraftClip& clip : clips_) {
    timeline.clips.push_back(clip.clip);
    timeline.fingerprints[clip.clip.film] = clip.film->memory().film().fingerprint();
  }
  return timeline;
}

Cut EditDraft::ToCut(const std::function<int(const DraftClip&)>& key) const {
  Cut cut{{}, ToTimeline(), {}};
  int stage = 0;
  for (size_t i = 0; i < clips_.size(); ++i) {
    const DraftClip& clip = clips_[i];
    if (i > 0 && clips_[i - 1].clip.stage != clip.clip.stage) ++stage;
    if (i == 0 || IsJoin(clips_[i - 1], clip) || (key && key(clips_[i - 1]) != key(clip))) {
      Passage& passage = cut.passages.emplace_back(FrameSpan(*clip.film, clip.span(), ""));
      passage.serial = static_cast<int>(cut.passages.size()) - 1;
      passage.stage_number = stage;
      passage.stage = clip.clip.stage;
      passage.may_repeat = clip.may_repeat;
    }
    Passage& passage = cut.passages.back();
    passage.focus = passage.core = passage.span = passage.room = passage.span.Hull(clip.span());
    cut.passage_of_clip.push_back(cut.passages.size() - 1);
  }
  return cut;
}

void EditDraft::MendJoins() {
  for (size_t i = 0; i < clips_.size(); ++i) {
    DraftClip& clip = clips_[i];
    Transition& transition = clip.clip.transition;
    if (i > 0 && clips_[i - 1].root + 1 == clip.root && clip.root < first_count_) continue;
    if (i == 0 || !IsJoin(clips_[i - 1], clip)) {
      if (i > 0 || clip.root > 0) transition = {};
    } else if (transition.style == Transition::Style::kCut) {
      transition = usual_transition_;
    }
  }
  for (const DraftClip& gone : first_clips()) {
    if (gone.clip.texts.empty() || std::ranges::any_of(clips_, [&](const DraftClip& clip) {
          return clip.clip.id == gone.clip.id || clip.clip.texts == gone.clip.texts;
        })) {
      continue;
    }
    const auto heir = std::ranges::find_if(clips_, [&](const DraftClip& clip) {
      return clip.root >= gone.root && clip.clip.stage == gone.clip.stage;
    });
    if (heir != clips_.end() && heir->clip.texts.empty()) heir->clip.texts = gone.clip.texts;
  }
}

}  // namespace cineloom
