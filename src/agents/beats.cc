#include "agents/beats.h"

#include <algorithm>
#include <utility>

#include "search/terms.h"

namespace cineloom {
namespace {

using EntryKind = FilmIndex::Entry::Kind;

// "Then Ann ...", "Enter Ann", "Ann and the cook ...".
constexpr size_t kMostWordsBeforeSubject = 1;
constexpr size_t kMostWordsBetweenSubjects = 2;

// The text's words, cut wherever a new subject may start.
std::vector<Keys> StatementsOf(std::string_view text) {
  const Vocabulary& vocabulary = Vocabulary::BuiltIn();
  std::vector<Keys> statements(1);
  for (const Word& word : vocabulary.Words(text)) {
    if (word.kind != Word::Kind::kMark) {
      statements.back().push_back(vocabulary.Key(word));
    } else if (std::string_view(".,;:!?。").find(word.text) != std::string_view::npos) {
      statements.emplace_back();
    }
  }
  return statements;
}

}  // namespace

Beats::Beats(const FilmIndex& film, std::optional<FilmMeanings> meanings)
    : film_(film), meanings_(std::move(meanings)) {
  float seconds = 0;
  int last_speaker = -1;
  for (int row = 0; row < std::ssize(film.entries()); ++row) {
    const FilmIndex::Entry& entry = film.entries()[row];
    if (entry.kind != EntryKind::kLine && entry.kind != EntryKind::kDescription) continue;
    Beat& beat = beats_.emplace_back(MakeBeat(row));
    seconds += beat.end - beat.start;
    if (beat.seen) continue;
    talk_ += beat.end - beat.start;
    beat.starts_turn =
        std::exchange(last_speaker, entry.speaker) != entry.speaker || entry.speaker < 0;
  }
  if (seconds > 0) talk_ /= seconds;
}

Beat Beats::MakeBeat(int entry) const {
  const FilmIndex::Entry& cue = film_.entries()[entry];
  Beat beat;
  beat.entry = entry;
  beat.span = cue.span;
  beat.start = static_cast<float>(film_.Seconds(cue.span.start));
  beat.end = static_cast<float>(film_.Seconds(cue.span.end));
  beat.scene = film_.SceneAt(cue.span.start + cue.span.Length() / 2);
  beat.seen = cue.kind == EntryKind::kDescription;
  if (cue.speaker >= 0) beat.actors = {cue.speaker};
  for (const Keys& statement : StatementsOf(cue.text)) {
    size_t latest_start = kMostWordsBeforeSubject;
    for (const FilmIndex::Naming& naming : film_.NamesIn(statement)) {
      beat.named.push_back(naming.character);
      if (!beat.seen || naming.begin > latest_start) continue;
      beat.actors.push_back(naming.character);
      const bool joined = naming.end < statement.size() && statement[naming.end] == "and";
      if (joined) latest_start = naming.end + kMostWordsBetweenSubjects;
    }
  }
  beat.involved = beat.seen ? beat.named : beat.actors;
  if (meanings_) {
    beat.text_row = meanings_->texts.RowOf(cue.text);
    for (const std::string& word : search::PlainWords(cue.text)) {
      if (const int row = meanings_->words.RowOf(word); row >= 0) beat.word_rows.push_back(row);
    }
  }
  return beat;
}

int Beats::BeatOf(int entry) const {
  const auto next = std::ranges::lower_bound(beats_, entry, {}, &Beat::entry);
  const int place = std::min(static_cast<int>(next - beats_.begin()), size() - 1);
  if (place == 0 || beats_[place].entry == entry) return place;
  const Span span = film_.entries()[entry].span;
  return beats_[place - 1].span.Overlap(span) >= beats_[place].span.Overlap(span) ? place - 1
                                                                                  : place;
}

}  // namespace cineloom
