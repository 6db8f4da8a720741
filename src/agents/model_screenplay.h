#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "agents/film_index.h"
#include "agents/passage.h"

namespace cineloom::consult {

// Whether a model described its shots from their pictures. Without them, a summary has nothing but
// guesses to add to the notes and lines.
bool HasPictureSummaries(const FilmIndex& film);

// Whether it has the notes of a description track.
bool HasNotes(const FilmIndex& film);

// A film as numbered rows of text, of which a model chooses ranges. A row is a shot, or a part of a
// long one that starts with a line or note.
class Screenplay {
 public:
  struct Row {
    Span span;
    int shot = 0;
    // Indices of the film's entries. A line is in one row, and a note in all that it covers.
    std::vector<int> entries;
    int tokens = 0;
  };

  // `film` must outlive it.
  explicit Screenplay(const FilmIndex& film);

  const FilmIndex& film() const { return *film_; }
  const std::vector<Row>& rows() const { return rows_; }
  int RowAt(int64_t ticks) const;

  // Without its number. Unless it `opens` an excerpt, it repeats nothing of the row before.
  std::string Print(int row, bool opens) const;

  // What may be quoted of it: its lines, notes and summary.
  std::string TextOf(int row) const;

  // Its best evidence, for users. An entry that holds `words` comes first.
  std::string CiteRow(int row, std::string_view words = "") const;

 private:
  // `entries` are those of the film that rows hold.
  void CutRows(const std::vector<int>& entries);
  void PlaceEntries(const std::vector<int>& entries);
  std::string SummaryOf(int row) const;

  const FilmIndex* film_;
  bool pictured_;
  std::vector<Row> rows_;
  // The shots that have a note.
  std::set<int> noted_;
};

// Consecutive rows of one screenplay.
struct Pages {
  const Screenplay* script = nullptr;
  int first = 0;
  int last = 0;

  static Pages Whole(const Screenplay& script);
  static Pages At(const Screenplay& script, int64_t ticks);

  int Tokens() const;
  Span Times() const;
  // With up to so many more tokens on either side.
  Pages Widened(int tokens) const;
  // In parts of about equal size, which exceed `tokens` by less than a row.
  std::vector<Pages> Divided(int tokens) const;
  // A few of its notes and lines, in about so many bytes.
  std::string Digest(size_t bytes) const;
  // The rows, and the whole of their lines. `key` is the row that is trimmed last.
  Passage Frame(int key, std::string evidence) const;
};

// In the order of their films, which is that of first mention, and of time. None overlap or touch.
std::vector<Pages> Merged(std::vector<Pages> all);

int TokensOf(std::span<const Pages> all);

// Excerpts as they are shown to a model, with their rows numbered from 1.
class Handout {
 public:
  // Rows that lie in `used` are marked.
  explicit Handout(std::vector<Pages> excerpts, std::span<const Passage> used = {});

  const std::vector<Pages>& excerpts() const { return excerpts_; }
  const std::string& text() const { return text_; }
  int size() const { return static_cast<int>(rows_.size()); }

  // Nothing unless both numbers are of one excerpt, and in order.
  std::optional<Pages> Range(int first, int last) const;
  // Whether the film goes on beyond an end that `pages` shares with its excerpt.
  bool Truncates(const Pages& pages) const;

 private:
  std::vector<Pages> excerpts_;
  // Each number's excerpt and row.
  std::vector<std::pair<int, int>> rows_;
  std::string text_;
};

// Whether `text` holds `words`, whatever their case, spacing and punctuation.
bool HoldsWords(std::string_view text, std::string_view words);

// "1:02:03", or "2:03".
std::string ShortClock(const FilmIndex& film, int64_t ticks);

}  // namespace cineloom::consult
