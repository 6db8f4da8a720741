#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "memory/name_tokens.h"
#include "memory/shot_times.h"
#include "schema/memory.pb.h"
#include "search/film_text.h"

namespace cineloom::search {
namespace {

// A sentence may go on in the next cue after a pause of this length.
constexpr int64_t kSecondsWithinSentence = 3;

// BM25+ (Lv and Zhai, 2011), scaled to 1 for one use in a text of the usual length. That length is
// fixed, so a film's index does not depend on the others, and a line beats the summaries that quote
// it.
uint32_t WeightOf(int uses, size_t words) {
  constexpr double kUsualWords = 12;
  constexpr double kSaturation = 0.9;
  constexpr double kLengthShare = 0.5;
  constexpr double kFloor = 0.6;
  const double length = 1 - kLengthShare + kLengthShare * static_cast<double>(words) / kUsualWords;
  const double bm25 = uses * (kSaturation + 1) / (uses + kSaturation * length);
  return static_cast<uint32_t>(std::lround((kFloor + (1 - kFloor) * bm25) / Posting::kWeightUnit));
}

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.
// What an entry is made from.
struct Source {
  HitKind kind = HitKind::kLine;
  int track = -1;
  std::string text;
  std::string_view language = {};
  std::vector<int> characters = {};
  // Found by their words, though the text may not tell of them.
  std::vector<std::string_view> objects = {};
  // The entry whose meaning it shares; -1 if it has its own.
  int translates = -1;
};
// NOLINTEND(readability-redundant-member-init)

class Indexer {
 public:
  explicit Indexer(const Memory& memory) : memory_(memory) {}

  FilmText Run() && {
    const Film& film = memory_.film();
    film_.layout.ticks_per_second = film.ticks_per_second();
    film_.titles = {KeyOfName(film.title()), KeyOfName(film.series())};
    for (const std::string& alias : film.aliases()) film_.titles.push_back(KeyOfName(alias));
    std::erase(film_.titles, 0);
    AddCharacters();
    AddKind(HitKind::kLine, &Indexer::AddLines);
    AddKind(HitKind::kDescription, &Indexer::AddDescriptions);
    AddKind(HitKind::kShot, &Indexer::AddShots);
    AddKind(HitKind::kEvent, &Indexer::AddEvents);
    for (const KeyFrame& frame : memory_.key_frames()) {
      film_.frame_keys.push_back(KeyOfPair(KeyOf(film.fingerprint()), frame.ticks()));
      film_.frame_shots.push_back(frame.shot());
    }
    SortTerms();
    return std::move(film_);
  }

 private:
  struct Person {
    Range name;
    std::vector<Key> names;
    std::vector<Token> words;
  };

  template <typename T>
  static uint32_t SizeOf(const std::vector<T>& column) {
    return static_cast<uint32_t>(column.size());
  }

  Range Store(std::string_view text) {
    const uint32_t begin = SizeOf(film_.letters);
    film_.letters.insert(film_.letters.end(), text.begin(), text.end());
    return {begin, SizeOf(film_.letters)};
  }

  void AddCharacters() {
    for (const Character& character : memory_.characters()) {
      Person person{
          Store(character.name()), {KeyOfName(character.name())}, SplitTokens(character.name())};
      for (const std::string& alias : character.aliases()) person.names.push_back(KeyOfName(alias));
      std::erase(person.names, 0);
      for (const Key name : person.names) {
        names_.insert(name);
        bearers_.try_emplace(name, static_cast<int>(people_.size()));
        film_.names.push_back(name);
      }
      people_.push_back(std::move(person));
    }
  }

  void AddKind(HitKind kind, void (Indexer::*add)()) {
    const uint32_t entries = SizeOf(film_.entries);
    const uint32_t texts = SizeOf(film_.texts);
    text_rows_.clear();
    (this->*add)();
    film_.layout.entries[static_cast<size_t>(kind)] = {entries, SizeOf(film_.entries)};
    film_.layout.texts[static_cast<size_t>(kind)] = {texts, SizeOf(film_.texts)};
  }

  // The line that shares the most of the cue's time, if that is much; otherwise -1.
  int LineOf(const Cue& cue) const {
    const auto& lines = memory_.lines();
    auto line = std::ranges::lower_bound(lines, cue.start_ticks(), {}, &Line::start_ticks);
    if (line != lines.begin()) --line;
    int best = -1;
    int64_t most = (cue.end_ticks() - cue.start_ticks()) / 3;
    for (; line != lines.end() && line->start_ticks() < cue.end_ticks(); ++line) {
      if (SharedTicks(*line, cue) <= most) continue;
      most = SharedTicks(*line, cue);
      best = static_cast<int>(line - lines.begin());
    }
    return best;
  }

  void AddLines() {
    const auto dialogue = std::ranges::find(memory_.tracks(), Track::DIALOGUE, &Track::role);
    std::string_view spoken;
    if (dialogue != memory_.tracks().end()) spoken = dialogue->language();
    for (const Line& line : memory_.lines())
      Add(line, {.text = line.text(), .language = spoken, .characters = {line.character()}});
    for (const Cue& cue : memory_.cues()) {
      const Track& track = memory_.tracks(cue.track());
      if (track.role() != Track::ALTERNATE) continue;
      // A translation means what its line does, so twenty languages cost no more to embed than one.
      const int line = LineOf(cue);
      Add(cue, {.track = cue.track(),
                .text = cue.text(),
                .language = track.language(),
                .characters = {line < 0 ? -1 : memory_.lines(line).character()},
                .translates = track.forced() ? -1 : line});
    }
  }

  void AddDescriptions() {
    for (const Cue& cue : memory_.cues()) {
      const Track& track = memory_.tracks(cue.track());
      if (track.role() != Track::DESCRIPTION) continue;
      Add(cue, {.kind = HitKind::kDescription,
                .track = cue.track(),
                .text = cue.text(),
                .language = track.language()});
    }
  }

  void AddShots() {
    std::vector<std::vector<int>> present(memory_.shots_size());
    for (const Appearance& seen : memory_.appearances())
      present[seen.shot()].push_back(seen.character());
    for (const Line& line : memory_.lines()) {
      present[ShotAt(memory_, std::midpoint(line.start_ticks(), line.end_ticks()))].push_back(
          line.character());
    }
    for (int row = 0; const Shot& shot : memory_.shots()) {
      Source source{.kind = HitKind::kShot,
                    .text = Spell(memory_, shot.summary()),
                    .characters = std::move(present[row++]),
                    .objects = {shot.objects().begin(), shot.objects().end()}};
      if (source.text.empty()) source.text = fmt::to_string(fmt::join(source.objects, ", "));
      Add(shot, std::move(source));
    }
  }

  void AddEvents() {
    for (const Event& event : memory_.events()) {
      Add(event, {.kind = HitKind::kEvent,
                  .text = Spell(memory_, event.summary()),
                  .characters = {event.participants().begin(), event.participants().end()}});
    }
  }

  template <typename Timed>
  void Add(const Timed& timed, Source source) {
    Entry entry;
    entry.start_ticks = timed.start_ticks();
    entry.end_ticks = timed.end_ticks();
    entry.kind = source.kind;
    entry.track = source.track;
    entry.shot = ShotAt(memory_, entry.start_ticks);
    const auto& events = memory_.events();
    entry.event = static_cast<int>(
        std::ranges::upper_bound(events, entry.shot, {}, &Event::first_shot) - events.begin() - 1);
    entry.text = Store(source.text);
    entry.language = Store(source.language);

    const std::vector<Token> tokens = SplitTokens(source.text);
    if (!Continues(entry)) film_.stream.push_back(FilmText::kBreak);
    entry.words.begin = SizeOf(film_.stream);
    for (const Token& token : tokens) film_.stream.push_back(NumberOf(token.key));
    entry.words.end = SizeOf(film_.stream);

    std::map<Key, int> uses;
    CountWords(tokens, uses);
    for (const std::string_view object : source.objects) {
      for (const Token& token : SplitTokens(object)) uses.try_emplace(token.key, 1);
    }
    entry.characters = AddPeople(tokens, source, uses);
    // Two ideographs say about as much as one English word.
    const size_t words = tokens.size() - std::ranges::count_if(tokens, &Token::ideograph) / 2;
    for (const auto& [term, count] : uses) {
      const uint32_t number = NumberOf(term);
      postings_[number].push_back(
          {SizeOf(film_.entries) & 0xFFFFFFU, WeightOf(count, words) & 0xFFU});
    }
    film_.meanings.push_back(tokens.empty() ? -1 : MeaningOf(source, entry.text));
    film_.entries.push_back(entry);
  }

  bool Continues(const Entry& entry) const {
    if (film_.entries.empty() || entry.kind != HitKind::kLine) return false;
    const Entry& last = film_.entries.back();
    return last.track == entry.track && entry.start_ticks - last.end_ticks <=
                                            kSecondsWithinSentence * film_.layout.ticks_per_second;
  }

  static void CountWords(std::span<const Token> tokens, std::map<Key, int>& uses) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      ++uses[tokens[i].key];
      // Pairs find a Chinese word wherever the dictionary would have cut the sentence.
      if (tokens[i].adjacent) ++uses[KeyOfPair(tokens[i - 1].key, tokens[i].key)];
    }
  }

  // Enters each character under all of its names.
  Range AddPeople(std::span<const Token> tokens, Source& source, std::map<Key, int>& uses) {
    for (const NameMatch& match : FindNames(tokens, names_)) {
      const int row = bearers_.at(match.name);
      for (const Key name : people_[row].names) uses.try_emplace(MentionTerm(name), 1);
      // A summary may only be quoting a line.
      if (source.kind == HitKind::kDescription) source.characters.push_back(row);
    }
    const uint32_t begin = SizeOf(film_.featured);
    std::unordered_set<int> added;
    for (const int row : source.characters) {
      if (row < 0 || row >= std::ssize(people_) || !added.insert(row).second) continue;
      const Person& person = people_[row];
      film_.featured.push_back(person.name);
      for (const Token& word : person.words) uses.try_emplace(word.key, 1);
      for (const Key name : person.names) {
        uses.try_emplace(MentionTerm(name), 1);
        uses.try_emplace(PresenceTerm(name), 1);
      }
    }
    return {begin, SizeOf(film_.featured)};
  }

  int32_t MeaningOf(const Source& source, Range text) {
    if (source.translates >= 0) return film_.meanings[source.translates];
    const Key key = KeyOf(source.text);
    const auto [found, added] = text_rows_.try_emplace(key, SizeOf(film_.texts));
    if (added) {
      film_.texts.push_back(text);
      film_.text_keys.push_back(key);
    }
    return found->second;
  }

  uint32_t NumberOf(Key term) {
    const auto [found, added] = numbers_.try_emplace(term, SizeOf(postings_));
    if (added) postings_.emplace_back();
    return found->second;
  }

  void SortTerms() {
    std::vector<std::pair<Key, uint32_t>> sorted(numbers_.begin(), numbers_.end());
    std::ranges::sort(sorted);
    std::vector<uint32_t> rows(sorted.size());
    film_.term_starts = {0};
    for (const auto& [term, number] : sorted) {
      rows[number] = SizeOf(film_.terms);
      film_.terms.push_back(term);
      std::ranges::copy(postings_[number], std::back_inserter(film_.postings));
      film_.term_starts.push_back(SizeOf(film_.postings));
    }
    for (uint32_t& word : film_.stream) {
      if (word != FilmText::kBreak) word = rows[word];
    }
  }

  const Memory& memory_;
  FilmText film_;
  std::vector<Person> people_;
  std::unordered_set<Key> names_;
  std::unordered_map<Key, int> bearers_;
  // Terms are numbered as they come, until they are sorted.
  std::unordered_map<Key, uint32_t> numbers_;
  std::vector<std::vector<Posting>> postings_;
  std::unordered_map<Key, int32_t> text_rows_;
};

}  // namespace

FilmText IndexText(const Memory& memory) { return Indexer(memory).Run(); }

}  // namespace cineloom::search
