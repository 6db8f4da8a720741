#include "agents/editor_tools.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "agents/catalogue.h"
#include "agents/editor_beats.h"
#include "agents/editor_music.h"
#include "base/files.h"
#include "memory/name_tokens.h"
#include "schema/memory.pb.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using ClipPlaces = std::vector<size_t>;

// The clips, after the first, for which `differ` holds with the clip before.
template <typename Differ>
ClipPlaces PlacesWhere(const Timeline& timeline, const Differ& differ) {
  ClipPlaces places;
  for (size_t i = 1; i < timeline.clips.size(); ++i) {
    if (differ(i - 1, i)) places.push_back(i);
  }
  return places;
}

ClipPlaces PassageJoins(const Cut& cut) {
  return PlacesWhere(cut.timeline, [&](size_t a, size_t b) {
    return cut.passage_of_clip[a] != cut.passage_of_clip[b];
  });
}

double SecondsOfClips(const Timeline& timeline, size_t first, size_t end) {
  double seconds = 0;
  for (size_t i = first; i < end; ++i) seconds += timeline.clips[i].Length().Seconds();
  return seconds;
}

Time ClipTime(double seconds) { return {std::llround(1000 * seconds), kMilliseconds}; }

// Long enough to read: a second, and then 15 letters or 5 ideographs a second.
double ReadingSeconds(const std::string& text) {
  return std::max(2.5, 1 + static_cast<double>(text.size()) / 15);
}

std::string FirstSentenceOf(const std::string& text) {
  // A full stop earlier than this is more likely that of an abbreviation.
  constexpr size_t kShortestSentence = 20;
  const size_t latin = text.find(". ", kShortestSentence);
  const size_t chinese = text.find("。");
  if (chinese < latin) return text.substr(0, chinese + std::string_view("。").size());
  return latin == std::string::npos ? text : text.substr(0, latin + 1);
}

// What a language model wrote of the passage's scene, or else the note on how it opens.
std::string PassageSummary(const Passage& passage) {
  const FilmIndex& film = *passage.film;
  const int64_t middle = std::midpoint(passage.focus.start, passage.focus.end);
  for (const Event& event : film.memory().events()) {
    if (event.author() == Narration::MODEL && event.start_ticks() <= middle &&
        middle < event.end_ticks()) {
      return FirstSentenceOf(Spell(film.memory(), event.summary()));
    }
  }
  constexpr double kOpeningSeconds = 5;
  const Span opening =
      passage.span.Within({passage.span.start, passage.span.start + film.Ticks(kOpeningSeconds)});
  std::string_view best;
  int64_t most = 0;
  for (const FilmIndex::Entry& entry : film.entries()) {
    const int64_t overlap = entry.span.Overlap(opening);
    if (entry.kind != FilmIndex::Entry::Kind::kDescription || overlap <= most) continue;
    best = entry.text;
    most = overlap;
  }
  return FirstSentenceOf(std::string(best));
}

std::string ChapterName(const Passage& passage) {
  std::string name = OneLine(passage.stage);
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z') name[0] -= 'a' - 'A';
  return name;
}

class Dresser {
 public:
  Dresser(Desk& desk, const EditorWishes& wishes, Cut& cut)
      : desk_(desk), wishes_(wishes), cut_(cut), timeline_(cut.timeline) {}

  std::string SetUp() {
    Dressing& dressing = timeline_.dressing = wishes_.dressing;
    if (wishes_.titled && dressing.title.empty()) {
      const Film& film = cut_.passages.front().film->memory().film();
      dressing.title = film.title().empty() ? film.id() : film.title();
    }
    return "title, cover, fades, subtitles and format";
  }

  std::string AddMusic() {
    const MusicWish& wish = wishes_.music;
    if (!wish.Plays()) return "";
    if (wish.source.empty()) {
      desk_.Warn("there is no music to hand, so none was added; give --music a file or a folder");
      return "";
    }
    std::vector<std::string> warnings;
    const std::optional<Music>& music = timeline_.dressing.music = ChooseMusic(
        wish, timeline_.Seconds() / static_cast<double>(timeline_.clips.size()), warnings);
    desk_.WarnAll(warnings);
    if (!music) {
      desk_.Warn(fmt::format("{} has no music that plays, so none was added", wish.source));
      return "";
    }
    return fmt::format("the music {}, {}", Printable(std::filesystem::path(music->file).filename()),
                       music->bpm > 0 ? fmt::format("at {:.1f} beats a minute", music->bpm)
                                      : "which has no steady beat");
  }

  std::string CutOnBeats(Editor& editor) {
    const Dressing dressing = timeline_.dressing;
    if (!wishes_.music.on_beat || !dressing.music || dressing.music->bpm == 0) return "";
    // Most clips can only shrink, so a cut that has a length to keep starts again from more.
    constexpr int kMostRefits = 3;
    const Cut whole = cut_;
    const double seconds = timeline_.Seconds();
    MoveCutsToBeats(editor.cutter(), editor.excluded(), cut_);
    double lost = seconds - timeline_.Seconds();
    for (int refit = 0; refit < kMostRefits; ++refit) {
      const double miss = std::abs(seconds - timeline_.Seconds());
      std::optional<Cut> other = miss > 0.25 ? editor.Lengthen(whole, lost) : std::nullopt;
      if (!other) break;
      other->timeline.dressing = dressing;
      MoveCutsToBeats(editor.cutter(), editor.excluded(), *other);
      const double short_by = seconds - other->timeline.Seconds();
      lost += short_by;
      if (std::abs(short_by) < miss) cut_ = std::move(*other);
    }
    return "cuts on the beat";
  }

  std::string AddTransitions() {
    const Transition::Style style = wishes_.transition.value_or(Transition::Style::kCut);
    if (style == Transition::Style::kCut) return "";
    ClipPlaces joins = PassageJoins(cut_);
    // With one passage, the user can only mean the film's own cuts.
    if (joins.empty()) joins = PlacesWhere(timeline_, [](size_t, size_t) { return true; });
    if (joins.empty()) {
      desk_.Warn(fmt::format("the edit is one shot, so it has no join for a {}", NameOf(style)));
    }
    for (const size_t i : joins) timeline_.clips[i].transition = {style, wishes_.transition_length};
    return Counted(std::ssize(joins), NameOf(style));
  }

  std::string AddTexts() {
    if (wishes_.chapters.wanted) {
      ClipPlaces stages = PlacesWhere(timeline_, [&](size_t a, size_t b) {
        return PassageAt(a).stage_number != PassageAt(b).stage_number;
      });
      if (stages.size() + 1 < wishes_.chapters.given.size()) stages = PassageJoins(cut_);
      AddEach(ClipText::Kind::kChapter, stages, wishes_.chapters.given, ChapterName);
    }
    if (wishes_.summaries.wanted) {
      AddEach(ClipText::Kind::kSummary, PassageJoins(cut_), wishes_.summaries.given,
              PassageSummary);
    }
    if (!wishes_.end_text.empty()) {
      const double footage = SecondsOfClips(timeline_, 0, timeline_.clips.size());
      const double length = std::min(ReadingSeconds(wishes_.end_text), footage / 2);
      size_t clip = timeline_.clips.size() - 1;
      const auto left = [&] { return SecondsOfClips(timeline_, clip, timeline_.clips.size()); };
      while (left() < length) --clip;
      timeline_.clips[clip].texts.push_back({ClipText::Kind::kChapter, wishes_.end_text,
                                             ClipTime(left() - length), ClipTime(length)});
    }
    return "chapter cards and texts";
  }

 private:
  const Passage& PassageAt(size_t clip) const { return cut_.passages[cut_.passage_of_clip[clip]]; }

  // A text at the start, and at each of the `joins`: those `given`, or else what `write` gives.
  void AddEach(ClipText::Kind kind, ClipPlaces joins, const std::vector<std::string>& given,
               std::string (*write)(const Passage&)) {
    joins.insert(joins.begin(), 0);
    joins.push_back(timeline_.clips.size());
    std::string previous;
    for (size_t i = 0; i + 1 < joins.size() && (given.empty() || i < given.size()); ++i) {
      Clip& clip = timeline_.clips[joins[i]];
      const std::string text = given.empty() ? write(PassageAt(joins[i])) : given[i];
      if (text.empty()) {
        desk_.Warn(fmt::format("\"{}\" has no summary: the archive has no words on what it shows",
                               clip.stage));
      }
      if (text.empty() || (given.empty() && text == previous)) continue;
      previous = text;
      const double room = SecondsOfClips(timeline_, joins[i], joins[i + 1]);
      // A chapter card stands where the title does, so it waits for it if it can.
      const double title = kTitleLength.Seconds();
      const bool waits = kind == ClipText::Kind::kChapter && i == 0 && room > title + 1 &&
                         timeline_.dressing.ShowsTitleOverFootage();
      const double offset = waits ? title : 0;
      clip.texts.push_back(
          {kind, text, ClipTime(offset), ClipTime(std::min(ReadingSeconds(text), room - offset))});
    }
    for (size_t i = joins.size() - 1; i < given.size(); ++i) {
      desk_.Warn(fmt::format("\"{}\" is not shown: the edit has only {}", given[i],
                             Counted(std::ssize(joins) - 1, "passage")));
    }
  }

  Desk& desk_;
  const EditorWishes& wishes_;
  Cut& cut_;
  Timeline& timeline_;
};

}  // namespace

void Reconcile(EditorWishes& wishes, Brief& brief) {
  Rhythm& rhythm = brief.rhythm;
  if (!wishes.transition && !rhythm.transitions.empty()) {
    wishes.transition = TransitionStyleNamed(rhythm.transitions.front());
  }
  if (wishes.transition) rhythm.transitions = {std::string(NameOf(*wishes.transition))};
  MusicWish& music = wishes.music;
  rhythm.on_beat = music.on_beat = music.on_beat || rhythm.on_beat;
  rhythm.bpm = music.bpm = music.bpm ? music.bpm : rhythm.bpm;

  Cover& cover = wishes.dressing.cover;
  if (!cover.opens || !brief.length.stated()) return;
  // The length that the user gives is the video's, so the card's comes out of it.
  Length& length = brief.length;
  const double whole = length.target.value_or(length.max.value_or(length.min.value_or(0)));
  const double card =
      std::min(std::clamp(std::floor(whole / 5), 1.0, cover.length.Seconds()), whole / 3);
  cover.length = ClipTime(card);
  for (std::optional<double>* bound : {&length.target, &length.min, &length.max}) {
    if (*bound) **bound = std::max(**bound - card, 0.0);
  }
}

void DressCut(Desk& desk, Editor& editor, const EditorWishes& wishes, Cut cut,
              const std::function<void(const Cut&, const std::string&)>& propose) {
  Dresser dresser(desk, wishes, cut);
  Timeline proposed = cut.timeline;
  const auto after = [&](const std::string& what) {
    if (cut.timeline == proposed) return;
    proposed = cut.timeline;
    propose(cut, what);
  };
  after(dresser.SetUp());
  after(dresser.AddMusic());
  after(dresser.CutOnBeats(editor));
  after(dresser.AddTransitions());
  after(dresser.AddTexts());
}

}  // namespace cineloom
