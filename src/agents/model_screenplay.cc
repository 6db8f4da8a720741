#include "agents/model_screenplay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "agents/model_cast.h"
#include "agents/model_counsel.h"
#include "base/time.h"
#include "llm/tokens.h"
#include "memory/name_tokens.h"
#include "schema/memory.pb.h"
#include "schema/stages.h"
#include "text/utf8.h"

namespace cineloom::consult {
namespace {

using Entry = FilmIndex::Entry;

// A shot that is longer than this is parted into rows of at least the shorter time.
constexpr double kLongestWholeShotSeconds = 10;
constexpr double kShortestPartSeconds = 3.5;
constexpr size_t kMostEntriesInRow = 16;
constexpr size_t kMostRowTextBytes = 700;
constexpr int kRowNumberTokens = 5;

std::string LettersOf(std::string_view text) {
  const std::string key = NameKey(text);
  std::string letters;
  for (std::string_view rest = key; !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or(0);
    if (IsLetterOrDigit(code)) AppendCodePoint(code, letters);
  }
  return letters;
}

// Neighbouring lines of one speaker are one speech.
void PrintSpeeches(const FilmIndex& film, std::span<const Entry* const> lines,
                   std::vector<std::string>& fields) {
  for (size_t i = 0; i < lines.size();) {
    const int speaker = lines[i]->speaker;
    std::string speech(lines[i]->text);
    for (++i; speaker >= 0 && i < lines.size() && lines[i]->speaker == speaker; ++i)
      speech += fmt::format(" {}", lines[i]->text);
    fields.push_back(
        fmt::format("{}: {}", NameOfCharacter(film, speaker), Quoted(speech, kMostRowTextBytes)));
  }
}

void PrintObjects(const Shot& shot, std::vector<std::string>& fields) {
  constexpr int kMostObjects = 5;
  if (shot.objects().empty()) return;
  const auto first = shot.objects().begin();
  const auto end = first + std::min(shot.objects_size(), kMostObjects);
  fields.push_back(fmt::format("objects: {}", fmt::join(first, end, ", ")));
}

// So many of them, evenly spread.
std::vector<const Entry*> Sampled(const std::vector<const Entry*>& all, size_t count) {
  count = std::min(count, all.size());
  std::vector<const Entry*> sample;
  sample.reserve(count);
  for (size_t i = 0; i < count; ++i) sample.push_back(all[(2 * i + 1) * all.size() / (2 * count)]);
  return sample;
}

// The notes of rows are a description track's cues alone. The index may count a shot's summary as a
// description too, but rows show that as their picture.
std::vector<int> EntriesForRows(const FilmIndex& film) {
  std::set<const char*> cues;
  for (const Cue& cue : film.memory().cues()) cues.insert(cue.text().data());
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(film.entries()); ++index) {
    const Entry& entry = film.entries()[index];
    if (entry.kind == Entry::Kind::kLine || entry.kind == Entry::Kind::kAppearance ||
        (entry.kind == Entry::Kind::kDescription && cues.contains(entry.text.data()))) {
      indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace

bool HasPictureSummaries(const FilmIndex& film) {
  const auto without = [](const Layer& layer) {
    return layer.stage() == kDescribeStage && layer.settings().ends_with("pictures=no");
  };
  return std::ranges::none_of(film.memory().provenance(), without) &&
         std::ranges::count(film.memory().shots(), Narration::MODEL, &Shot::author) > 0;
}

bool HasNotes(const FilmIndex& film) {
  return std::ranges::any_of(film.memory().cues(), [&](const Cue& cue) {
    return film.memory().tracks(cue.track()).role() == Track::DESCRIPTION;
  });
}

Screenplay::Screenplay(const FilmIndex& film) : film_(&film), pictured_(HasPictureSummaries(film)) {
  const std::vector<int> entries = EntriesForRows(film);
  CutRows(entries);
  PlaceEntries(entries);
  for (int row = 0; row < std::ssize(rows_); ++row)
    rows_[row].tokens = kRowNumberTokens + static_cast<int>(LikelyTokens(Print(row, false)));
}

void Screenplay::CutRows(const std::vector<int>& entries) {
  std::vector<int64_t> pauses;
  int64_t talk_ends = 0;
  for (const int index : entries) {
    const Entry& entry = film_->entries()[index];
    if (entry.kind == Entry::Kind::kAppearance) continue;
    if (entry.span.start >= talk_ends) pauses.push_back(entry.span.start);
    if (entry.kind == Entry::Kind::kLine) talk_ends = std::max(talk_ends, entry.span.end);
  }
  const int64_t shortest = film_->Ticks(kShortestPartSeconds);
  for (int shot = 0; shot < std::ssize(film_->shots()); ++shot) {
    Span rest = film_->shots()[shot];
    const bool parted = rest.Length() > film_->Ticks(kLongestWholeShotSeconds);
    while (parted) {
      const auto pause = std::ranges::lower_bound(pauses, rest.start + shortest);
      if (pause == pauses.end() || *pause > rest.end - shortest) break;
      rows_.push_back({{rest.start, *pause}, shot, {}});
      rest.start = *pause;
    }
    rows_.push_back({rest, shot, {}});
  }
}

void Screenplay::PlaceEntries(const std::vector<int>& entries) {
  for (const int index : entries) {
    const Entry& entry = film_->entries()[index];
    const int middle = RowAt(entry.span.start + entry.span.Length() / 2);
    for (int row = RowAt(entry.span.start); row <= RowAt(entry.span.end); ++row) {
      const Span span = rows_[row].span;
      const bool covers =
          entry.kind != Entry::Kind::kLine &&
          2 * span.Overlap(entry.span) >= std::min(span.Length(), entry.span.Length());
      if ((!covers && row != middle) || rows_[row].entries.size() >= kMostEntriesInRow) continue;
      rows_[row].entries.push_back(index);
      if (entry.kind == Entry::Kind::kDescription) noted_.insert(rows_[row].shot);
    }
  }
}

int Screenplay::RowAt(int64_t ticks) const {
  const auto after =
      std::ranges::upper_bound(rows_, ticks, {}, [](const Row& row) { return row.span.start; });
  return std::max(0, static_cast<int>(after - rows_.begin()) - 1);
}

// An extractive summary would only repeat the rest of the row.
std::string Screenplay::SummaryOf(int row) const {
  const Shot& shot = film_->memory().shots(rows_[row].shot);
  return pictured_ && shot.author() == Narration::MODEL ? Spell(film_->memory(), shot.summary())
                                                        : "";
}

std::string Screenplay::Print(int row, bool opens) const {
  const Row& mine = rows_[row];
  const Row* before = opens || row == 0 ? nullptr : &rows_[row - 1];
  std::vector<std::string> fields{
      fmt::format("{:.0f}s", std::max(1.0, film_->Seconds(mine.span.Length())))};
  std::vector<std::string> seen;
  std::vector<std::string> notes;
  std::vector<const Entry*> lines;
  for (const int index : mine.entries) {
    const Entry& entry = film_->entries()[index];
    if (entry.kind == Entry::Kind::kLine) {
      lines.push_back(&entry);
    } else if (entry.kind == Entry::Kind::kAppearance) {
      seen.push_back(NameOfCharacter(*film_, entry.speaker));
    } else if (before != nullptr && std::ranges::count(before->entries, index) > 0) {
      notes.emplace_back("note goes on");
    } else {
      notes.push_back("note: " + Quoted(entry.text, kMostRowTextBytes));
    }
  }
  if (!seen.empty()) fields.push_back(fmt::format("seen: {}", fmt::join(seen, ", ")));
  const bool continued = before != nullptr && before->shot == mine.shot;
  if (const std::string summary = SummaryOf(row); !summary.empty()) {
    fields.push_back(continued ? "same shot" : "picture: " + Quoted(summary, kMostRowTextBytes));
  } else if (!continued && !noted_.contains(mine.shot) && (lines.empty() || noted_.empty())) {
    // Where a film has notes at all, they would mention what matters beside a line.
    PrintObjects(film_->memory().shots(mine.shot), fields);
  }
  fields.insert(fields.end(), notes.begin(), notes.end());
  PrintSpeeches(*film_, lines, fields);
  return fmt::to_string(fmt::join(fields, " | "));
}

std::string Screenplay::TextOf(int row) const {
  std::string text = SummaryOf(row);
  // Lines come last, so that a speech reads on into the next row's.
  for (const Entry::Kind kind : {Entry::Kind::kDescription, Entry::Kind::kLine}) {
    for (const int index : rows_[row].entries) {
      const Entry& entry = film_->entries()[index];
      if (entry.kind == kind) text += fmt::format(" {}", entry.text);
    }
  }
  return text;
}

std::string Screenplay::CiteRow(int row, std::string_view words) const {
  const std::vector<int>& entries = rows_[row].entries;
  const std::string summary = SummaryOf(row);
  const auto worth = [&](int index) {
    const std::string_view text = film_->entries()[index].text;
    return std::pair(!words.empty() && HoldsWords(text, words), text.size());
  };
  const auto best = std::ranges::max_element(entries, {}, worth);
  const bool summary_better =
      !summary.empty() && (best == entries.end() || worth(*best).second == 0 ||
                           (!words.empty() && !worth(*best).first && HoldsWords(summary, words)));
  if (best != entries.end() && !summary_better) return Cite(*film_, *best);
  const Memory& memory = film_->memory();
  return fmt::format("shot at {}: \"{}\"", FormatClock(film_->Seconds(rows_[row].span.start)),
                     Spell(memory, memory.shots(rows_[row].shot).summary()));
}

Pages Pages::Whole(const Screenplay& script) {
  return {&script, 0, static_cast<int>(script.rows().size()) - 1};
}

Pages Pages::At(const Screenplay& script, int64_t ticks) {
  return {&script, script.RowAt(ticks), script.RowAt(ticks)};
}

int Pages::Tokens() const {
  int tokens = 0;
  for (int row = first; row <= last; ++row) tokens += script->rows()[row].tokens;
  return tokens;
}

Span Pages::Times() const { return script->rows()[first].span.Hull(script->rows()[last].span); }

Pages Pages::Widened(int tokens) const {
  const std::vector<Screenplay::Row>& rows = script->rows();
  Pages wide = *this;
  for (int left = tokens; wide.first > 0 && rows[wide.first - 1].tokens <= left;)
    left -= rows[--wide.first].tokens;
  for (int left = tokens; wide.last + 1 < std::ssize(rows) && rows[wide.last + 1].tokens <= left;)
    left -= rows[++wide.last].tokens;
  return wide;
}

std::vector<Pages> Pages::Divided(int tokens) const {
  const int64_t total = Tokens();
  const int64_t count = (total + tokens - 1) / tokens;
  std::vector<Pages> parts;
  int64_t passed = 0;
  int64_t current = -1;
  for (int row = first; row <= last; ++row) {
    const int64_t part = passed * count / total;
    if (std::exchange(current, part) != part) parts.push_back({script, row, row});
    parts.back().last = row;
    passed += script->rows()[row].tokens;
  }
  return parts;
}

std::string Pages::Digest(size_t bytes) const {
  constexpr size_t kQuoteBytes = 80;
  // Shorter lines seldom say what a scene is about.
  constexpr size_t kTellingBytes = 25;
  std::vector<const Entry*> notes;
  std::vector<const Entry*> lines;
  for (int row = first; row <= last; ++row) {
    for (const int index : script->rows()[row].entries) {
      const Entry* entry = &script->film().entries()[index];
      if (entry->kind == Entry::Kind::kLine) lines.push_back(entry);
      if (entry->kind == Entry::Kind::kDescription && std::ranges::count(notes, entry) == 0)
        notes.push_back(entry);
    }
  }
  const auto slight = [](const Entry* line) { return line->text.size() < kTellingBytes; };
  if (!std::ranges::all_of(lines, slight)) std::erase_if(lines, slight);
  const size_t count = std::max<size_t>(1, bytes / kQuoteBytes);
  std::vector<const Entry*> sample = Sampled(notes, lines.empty() ? count : count / 2);
  std::ranges::copy(Sampled(lines, count - sample.size()), std::back_inserter(sample));
  std::ranges::sort(sample);
  std::vector<std::string> quotes;
  quotes.reserve(sample.size());
  for (const Entry* entry : sample) {
    quotes.push_back((entry->kind == Entry::Kind::kLine ? "" : "note: ") +
                     Quoted(entry->text, bytes / sample.size()));
  }
  if (quotes.empty()) return Quoted(script->TextOf((first + last) / 2), bytes);
  return fmt::to_string(fmt::join(quotes, " "));
}

Passage Pages::Frame(int key, std::string evidence) const {
  const FilmIndex& film = script->film();
  Span span = Times();
  for (const int row : {first, last}) {
    for (const int index : script->rows()[row].entries) {
      const Entry& entry = film.entries()[index];
      if (entry.kind == Entry::Kind::kLine) span = span.Hull(entry.span);
    }
  }
  span = DropSlivers(film, span.Within(film.Whole()));
  Passage passage = FrameSpan(film, span, std::move(evidence));
  passage.focus = script->rows()[key].span;
  passage.room =
      film.scenes()[film.SceneAt(span.start)].Hull(film.scenes()[film.SceneAt(span.end - 1)]);
  passage.Show(span);
  return passage;
}

std::vector<Pages> Merged(std::vector<Pages> all) {
  std::vector<const Screenplay*> scripts;
  scripts.reserve(all.size());
  for (const Pages& pages : all) scripts.push_back(pages.script);
  std::ranges::sort(all, {}, [&](const Pages& pages) {
    return std::pair(std::ranges::find(scripts, pages.script), pages.first);
  });
  std::vector<Pages> merged;
  for (const Pages& pages : all) {
    if (merged.empty() || merged.back().script != pages.script ||
        merged.back().last + 1 < pages.first) {
      merged.push_back(pages);
    }
    merged.back().last = std::max(merged.back().last, pages.last);
  }
  return merged;
}

int TokensOf(std::span<const Pages> all) {
  constexpr int kHeadingTokens = 30;
  int tokens = 0;
  for (const Pages& pages : all) tokens += kHeadingTokens + pages.Tokens();
  return tokens;
}

Handout::Handout(std::vector<Pages> excerpts, std::span<const Passage> used)
    : excerpts_(std::move(excerpts)) {
  for (int excerpt = 0; excerpt < std::ssize(excerpts_); ++excerpt) {
    const Pages& pages = excerpts_[excerpt];
    const FilmIndex& film = pages.script->film();
    text_ += fmt::format("\nExcerpt of {}, {} to {} of {}:\n", Quoted(TitleOf(film), 100),
                         ShortClock(film, pages.Times().start), ShortClock(film, pages.Times().end),
                         ShortClock(film, film.Whole().end));
    for (int row = pages.first; row <= pages.last; ++row) {
      const Span span = pages.script->rows()[row].span;
      const bool taken = std::ranges::any_of(used, [&](const Passage& passage) {
        return passage.film == &film && 2 * passage.span.Overlap(span) > span.Length();
      });
      rows_.emplace_back(excerpt, row);
      text_ +=
          fmt::format("[{}] {}{}\n", rows_.size(), pages.script->Print(row, row == pages.first),
                      taken ? " | already in the edit" : "");
    }
  }
}

std::optional<Pages> Handout::Range(int first, int last) const {
  if (first < 1 || last < first || last > size()) return std::nullopt;
  const auto [excerpt, row] = rows_[first - 1];
  if (rows_[last - 1].first != excerpt) return std::nullopt;
  return Pages{excerpts_[excerpt].script, row, row + last - first};
}

bool Handout::Truncates(const Pages& pages) const {
  return std::ranges::any_of(excerpts_, [&](const Pages& excerpt) {
    return excerpt.script == pages.script &&
           ((excerpt.first == pages.first && pages.first > 0) ||
            (excerpt.last == pages.last && pages.last < Pages::Whole(*pages.script).last));
  });
}

bool HoldsWords(std::string_view text, std::string_view words) {
  return LettersOf(text).find(LettersOf(words)) != std::string::npos;
}

std::string ShortClock(const FilmIndex& film, int64_t ticks) {
  const std::string clock = FormatClock(film.Seconds(ticks));
  return clock.substr(0, clock.find('.'));
}

}  // namespace cineloom::consult
