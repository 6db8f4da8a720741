#include "agents/film_index.h"

#include <cmath>
#include <numeric>
#include <span>

#include "agents/names.h"
#include "base/error.h"
#include "memory/name_tokens.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using Entry = FilmIndex::Entry;

// A sentence may run on into a cue that starts within this time.
constexpr double kRunOnSeconds = 2;
// Shorter phrases would be found by chance across the ends of cues.
constexpr size_t kRunOnWords = 3;

int IndexAt(const std::vector<Span>& spans, int64_t ticks) {
  const auto after = std::ranges::upper_bound(spans, ticks, {}, &Span::start);
  return std::max(0, static_cast<int>(after - spans.begin()) - 1);
}

template <typename Message>
Span SpanOf(const Message& message) {
  return {message.start_ticks(), message.end_ticks()};
}

template <typename Message>
Entry EntryOf(const Message& message, Entry::Kind kind, int speaker) {
  return {.span = SpanOf(message),
          .kind = kind,
          .text = message.text(),
          .speaker = speaker,
          .words = {}};
}

// Orders the entries by time, and keeps their links.
void SortEntries(std::vector<Entry>& entries) {
  std::vector<int> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int entry) { return entries[entry].span.start; });
  std::vector<int> place(order.size());
  for (size_t i = 0; i < order.size(); ++i) place[order[i]] = static_cast<int>(i);
  std::vector<Entry> sorted;
  for (const int entry : order) {
    int& next = sorted.emplace_back(std::move(entries[entry])).next;
    if (next >= 0) next = place[next];
  }
  entries = std::move(sorted);
}

}  // namespace

FilmIndex::FilmIndex(std::string id, std::shared_ptr<const Memory> memory)
    : id_(std::move(id)), memory_(std::move(memory)) {
  if (memory_->shots().empty() || memory_->film().ticks_per_second() <= 0) {
    throw Error(ErrorKind::kBadInput,
                "the archive of " + id_ + " has no shots; analyse the film again");
  }
  for (const Shot& shot : memory_->shots()) shots_.push_back(SpanOf(shot));
  for (const Event& event : memory_->events()) scenes_.push_back(SpanOf(event));
  if (scenes_.empty()) scenes_.push_back(Whole());
  AddText();
  AddSummaries();
  AddAppearances();
  IndexWords();
}

void FilmIndex::AddText() {
  std::vector<Entry> lines;
  for (const Line& line : memory_->lines()) {
    lines.push_back(EntryOf(line, Entry::Kind::kLine, line.character()));
    if (line.character() >= 0 && line.character() < memory_->characters_size()) {
      speakers_.insert(line.character());
      has_speaker_tags_ |= line.basis() == Line::TAG;
    }
    longest_line_ = std::max(longest_line_, SpanOf(line).Length());
  }
  const auto dialogue = std::ranges::find(memory_->tracks(), Track::DIALOGUE, &Track::role);
  AddTrack(std::move(lines), dialogue == memory_->tracks().end() ? "" : dialogue->language());
  for (int number = 0; number < memory_->tracks_size(); ++number) {
    const Track& track = memory_->tracks(number);
    if (track.role() == Track::DIALOGUE) continue;
    const bool seen = track.role() == Track::DESCRIPTION;
    std::vector<Entry> cues;
    for (const Cue& cue : memory_->cues()) {
      if (cue.track() != number) continue;
      cues.push_back(
          EntryOf(cue, seen ? Entry::Kind::kDescription : Entry::Kind::kTranslation, -1));
      has_descriptions_ |= seen;
    }
    AddTrack(std::move(cues), track.language());
  }
}

// What a language model saw in each shot is as good as a description track.
void FilmIndex::AddSummaries() {
  std::vector<Entry> told;
  for (const Shot& shot : memory_->shots()) {
    if (shot.author() != Narration::MODEL) continue;
    const std::string& text = summaries_.emplace_back(Spell(*memory_, shot.summary()));
    told.push_back({SpanOf(shot), Entry::Kind::kDescription, text, -1, {}});
  }
  has_descriptions_ |= !told.empty();
  AddTrack(std::move(told), "");
}

void FilmIndex::AddAppearances() {
  std::map<std::pair<int, int>, Span> spans;
  for (const Appearance& one : memory_->appearances()) {
    if (one.character() < 0) continue;
    Span& span = spans.emplace(std::pair(one.shot(), one.character()), SpanOf(one)).first->second;
    span = span.Hull(SpanOf(one));
  }
  for (const auto& [place, span] : spans) {
    entries_.push_back({span, Entry::Kind::kAppearance, "", place.second, {}});
    seen_.insert(place.second);
  }
}

void FilmIndex::IndexWords() {
  SortEntries(entries_);
  postings_.resize(word_ids_.size());
  for (int entry = 0; entry < std::ssize(entries_); ++entry) {
    for (const int word : entries_[entry].words) {
      if (postings_[word].empty() || postings_[word].back() != entry)
        postings_[word].push_back(entry);
    }
  }
  for (int number = 0; number < memory_->characters_size(); ++number) {
    const Character& character = memory_->characters(number);
    characters_[NameKeys(character.name())] = number;
    for (const std::string& alias : character.aliases())
      characters_.emplace(NameKeys(alias), number);
  }
}

void FilmIndex::AddTrack(std::vector<Entry> entries, const std::string& language) {
  const Vocabulary& vocabulary = Vocabulary::BuiltIn();
  // Subtitles of a longer version of the film may go on after its end.
  std::erase_if(entries, [&](const Entry& entry) { return entry.span.Overlap(Whole()) <= 0; });
  std::set<int> scripts;
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = entries[i];
    entry.span = entry.span.Within(Whole());
    for (const Word& word : vocabulary.Words(entry.text)) {
      if (word.kind == Word::Kind::kMark) continue;
      const auto id = static_cast<int>(word_ids_.size());
      entry.words.push_back(word_ids_.try_emplace(vocabulary.Key(word), id).first->second);
      scripts.insert(word.script);
    }
    if (i + 1 < entries.size() &&
        entries[i + 1].span.start - entry.span.end < Ticks(kRunOnSeconds)) {
      entry.next = static_cast<int>(entries_.size()) + 1;
    }
    entries_.push_back(std::move(entry));
  }
  for (const int script : scripts) writing_.emplace(script, language);
}

int64_t FilmIndex::Ticks(double seconds) const {
  // Far beyond any film, and still safe to add to.
  constexpr double kLimit = 1e18;
  const double ticks = seconds * static_cast<double>(memory_->film().ticks_per_second());
  return std::llround(std::clamp(ticks, -kLimit, kLimit));
}

double FilmIndex::Seconds(int64_t ticks) const { return SecondsOf(memory_->film(), ticks); }

Span FilmIndex::Whole() const { return {shots_.front().start, shots_.back().end}; }

int FilmIndex::ShotAt(int64_t ticks) const { return IndexAt(shots_, ticks); }

int FilmIndex::SceneAt(int64_t ticks) const { return IndexAt(scenes_, ticks); }

std::vector<const Entry*> FilmIndex::LinesIn(Span span) const {
  std::vector<const Entry*> lines;
  auto entry = std::ranges::lower_bound(entries_, span.start - longest_line_, {},
                                        [](const Entry& other) { return other.span.start; });
  for (; entry != entries_.end() && entry->span.start < span.end; ++entry) {
    if (entry->kind == Entry::Kind::kLine && entry->span.end > span.start) lines.push_back(&*entry);
  }
  return lines;
}

Span FilmIndex::TransitionInto(int shot) const {
  if (shot >= memory_->shots_size()) return {};
  const Shot& into = memory_->shots(shot);
  if (into.transition() != Shot::DISSOLVE && into.transition() != Shot::FADE) return {};
  return {into.transition_start_ticks(), into.transition_end_ticks()};
}

int FilmIndex::WordId(const std::string& key) const {
  const auto found = word_ids_.find(key);
  return found == word_ids_.end() ? -1 : found->second;
}

std::optional<Span> FilmIndex::MatchFrom(int entry, size_t at,
                                         const std::vector<int>& phrase) const {
  Span span = entries_[entry].span;
  for (const int word : phrase) {
    while (at == entries_[entry].words.size()) {
      entry = entries_[entry].next;
      if (entry < 0 || phrase.size() < kRunOnWords) return std::nullopt;
      span = span.Hull(entries_[entry].span);
      at = 0;
    }
    if (entries_[entry].words[at++] != word) return std::nullopt;
  }
  return span;
}

std::vector<FilmIndex::Hit> FilmIndex::Find(const Keys& phrase) const {
  std::vector<int> words;
  for (const std::string& key : phrase) words.push_back(WordId(key));
  if (words.empty() || std::ranges::min(words) < 0) return {};
  std::vector<Hit> hits;
  for (const int entry : postings_[words[0]]) {
    for (size_t at = 0; at < entries_[entry].words.size(); ++at) {
      if (const std::optional<Span> span = MatchFrom(entry, at, words)) {
        hits.push_back({entry, *span});
        break;
      }
    }
  }
  return hits;
}

std::optional<int> FilmIndex::CharacterNamed(const Keys& name) const {
  const auto found = characters_.find(name);
  return found == characters_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<FilmIndex::Naming> FilmIndex::NamesIn(const Keys& words) const {
  std::vector<Naming> found;
  for (size_t begin = 0; begin < words.size();) {
    Naming longest{-1, begin, begin + 1};
    for (auto name = characters_.lower_bound({words[begin]});
         name != characters_.end() && name->first[0] == words[begin]; ++name) {
      const bool there = std::ranges::mismatch(name->first, std::span(words).subspan(begin)).in1 ==
                         name->first.end();
      if (there) longest = {name->second, begin, begin + name->first.size()};
    }
    if (longest.character >= 0) found.push_back(longest);
    begin = longest.end;
  }
  return found;
}

bool FilmIndex::CanPlace(int character, bool speaking) const {
  if (has_speaker_tags_ || speakers_.contains(character)) return true;
  const bool sought = memory_->characters(character).faces_size() > 0 && !seen_.empty();
  return !speaking && (has_descriptions_ || sought || IsSeen(character));
}

std::vector<FilmIndex::Hit> FilmIndex::FindCharacter(int character) const {
  std::vector<bool> named(entries_.size());
  for (const auto& [name, bearer] : characters_) {
    if (bearer != character) continue;
    for (const Hit& hit : Find(name)) named[hit.entry] = true;
  }
  std::vector<Hit> hits;
  for (int entry = 0; entry < std::ssize(entries_); ++entry) {
    if (named[entry] || entries_[entry].speaker == character)
      hits.push_back({entry, entries_[entry].span});
  }
  return hits;
}

bool FilmIndex::HasTextIn(int script, std::string_view language) const {
  return std::ranges::any_of(writing_, [&](const auto& writing) {
    return writing.first == script &&
           (language.empty() || writing.second.empty() || writing.second == language);
  });
}

}  // namespace cineloom
