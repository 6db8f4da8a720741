#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "search/block_file.h"
#include "search/corpus_manifest.h"
#include "search/film_text.h"
#include "search/vector_table.h"

// A segment is the part of the corpus index that holds some dozens of films: their names, their
// words, and their embeddings in a list for each centre.

namespace cineloom::search {

// A name by which a film is known.
struct Label {
  enum class Role : uint32_t {
    // By KeyOfName, for searches.
    kTitle,
    kCharacter,
    // For the planner, which spells names its own way. The last is for a name's first words.
    kPlannerTitle,
    kPlannerCharacter,
    kPlannerOpening,
  };

  Key key = 0;
  Role role = Role::kTitle;
  // Its place in the segment.
  uint32_t film = 0;

  auto operator<=>(const Label&) const = default;
};

// The entries of a film that share a meaning, as a line and its translations do, are one item.
struct Mention {
  static constexpr uint16_t kNoList = UINT16_MAX;
  static constexpr uint32_t kKinds = kHitKindNames.size();

  // The item's number in the segment, times kKinds, plus its HitKind.
  uint32_t place = 0;
  // The list that has its meaning.
  uint16_t list = kNoList;
  uint8_t film = 0;
  // Of a term, the greatest Posting::weight. The item's other entries follow with 0, to be counted.
  uint8_t weight = 0;

  uint32_t item() const { return place / kKinds; }
  uint32_t kind() const { return place % kKinds; }
};

inline constexpr size_t kMostFilmsInSegment = UINT8_MAX + 1;

// The first block. Those of the terms follow, and then the lists of each space.
struct SegmentHead {
  uint64_t items = 0;
  uint64_t term_blocks = 1;
  PerSpace<uint64_t> lists = {};
  // Sorted.
  std::vector<Label> labels;

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    visit(self.items, self.term_blocks, self.lists, self.labels);
  }
};

// Takes films in turn.
class SegmentWriter {
 public:
  // `centres` must outlive it.
  explicit SegmentWriter(const PerSpace<VectorTable>& centres);

  // A table of `vectors` is empty, or has a row for each of the film's keys and a centre to go to.
  void Add(uint8_t film, const FilmText& text, const PerSpace<VectorTable>& vectors,
           std::span<const Label> labels);

  BlockFileName Publish(const std::filesystem::path& folder) &&;

 private:
  // Gives the list.
  uint16_t File(size_t space, const VectorTable& vectors, size_t row, Mention mention);

  const PerSpace<VectorTable>& centres_;
  SegmentHead head_;
  std::vector<std::pair<Key, Mention>> mentions_;
  PerSpace<std::vector<VectorTable>> lists_;
};

// For any number of threads. Failures throw UnusableIndex.
class Segment {
 public:
  Segment(const std::filesystem::path& folder, const BlockFileName& name);

  const SegmentHead& head() const { return head_; }
  std::span<const Label> LabelsOf(Key key) const;
  // Ordered by item.
  std::vector<Mention> MentionsOf(Key term) const;
  // Its keys are the bytes of Mentions.
  VectorTable List(size_t space, size_t list) const;

 private:
  BlockReader file_;
  SegmentHead head_;
};

}  // namespace cineloom::search
