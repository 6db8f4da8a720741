#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/hit.h"
#include "search/terms.h"

namespace cineloom {
class Memory;
}

namespace cineloom::search {

// A part of one of FilmText's columns.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }

  template <typename T>
  std::span<const T> Of(const std::vector<T>& column) const {
    return std::span(column).subspan(begin, size());
  }
};

// Something that can be found. Stored as it lies in memory.
struct Entry {
  int64_t start_ticks = 0;
  int64_t end_ticks = 0;
  HitKind kind = HitKind::kLine;
  // The row of Memory.tracks; -1 for the dialogue and for summaries.
  int32_t track = -1;
  int32_t shot = 0;
  int32_t event = 0;
  // Of FilmText::letters.
  Range text;
  Range language;
  // Of FilmText::stream.
  Range words;
  // Of FilmText::featured.
  Range characters;
};

// An entry that has a term, and how much the term weighs in it.
struct Posting {
  static constexpr float kWeightUnit = 1.0F / 128;

  uint32_t entry : 24;
  uint32_t weight : 8;
};

bool Has(std::span<const Posting> postings, uint32_t entry);

// All that searching needs of one film's memory, in flat columns that load without parsing.
struct FilmText {
  // In the stream, parts texts that no phrase may run across.
  static constexpr uint32_t kBreak = UINT32_MAX;

  struct Layout {
    int64_t ticks_per_second = 1;
    // For each HitKind, its entries and its rows of `text_keys`.
    std::array<Range, kHitKindNames.size()> entries;
    std::array<Range, kHitKindNames.size()> texts;
  };

  Layout layout;
  std::vector<char> letters;
  // The keys of its title, their aliases and its series.
  std::vector<Key> titles;
  // The same for its characters' names and aliases.
  std::vector<Key> names;
  // By kind, then by track, then by time. The entries of shots are as many as the shots.
  std::vector<Entry> entries;
  std::vector<Range> featured;

  // Sorted. Term i has the postings from term_starts[i] to term_starts[i + 1], ordered by entry.
  std::vector<Key> terms;
  std::vector<uint32_t> term_starts;
  std::vector<Posting> postings;
  // The entries' words in order, as rows of `terms`.
  std::vector<uint32_t> stream;

  // The texts to embed, and for each entry the row that gives its meaning, or -1.
  std::vector<Range> texts;
  std::vector<Key> text_keys;
  std::vector<int32_t> meanings;

  // For each key frame.
  std::vector<Key> frame_keys;
  std::vector<int32_t> frame_shots;

  std::string_view Text(Range range) const { return {letters.data() + range.begin, range.size()}; }
  // kBreak if no entry has it.
  uint32_t RowOf(Key term) const;
  std::span<const Posting> PostingsOf(Key term) const;
  HitPassage PassageOf(uint32_t entry) const;

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    visit(self.layout, self.letters, self.titles, self.names, self.entries, self.featured,
          self.terms, self.term_starts, self.postings, self.stream, self.texts, self.text_keys,
          self.meanings, self.frame_keys, self.frame_shots);
  }
};

// The memory has passed CheckMemory, and has its narrative.
FilmText IndexText(const Memory& memory);

}  // namespace cineloom::search
