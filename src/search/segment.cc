#include "search/segment.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace cineloom::search {
namespace {

constexpr size_t kMentionsInBlock = 512;

// The terms whose keys leave the same remainder.
struct TermBlock {
  // Sorted. Term i has the mentions from starts[i] to starts[i + 1].
  std::vector<Key> terms;
  std::vector<uint32_t> starts;
  std::vector<Mention> mentions;

  void Add(Key term, Mention mention) {
    if (terms.empty() || terms.back() != term) {
      terms.push_back(term);
      starts.push_back(static_cast<uint32_t>(mentions.size()));
    } else if (mentions.back().place == mention.place) {
      mention.weight = 0;
    }
    mentions.push_back(mention);
  }

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    visit(self.terms, self.starts, self.mentions);
  }
};

uint16_t NearestCentre(const VectorTable& centres, const VectorTable& vectors, size_t row) {
  std::vector<float> similarities(centres.keys.size());
  centres.Compare(Probe(vectors.Embedding(row)), 0, similarities);
  return static_cast<uint16_t>(std::ranges::max_element(similarities) - similarities.begin());
}

}  // namespace

SegmentWriter::SegmentWriter(const PerSpace<VectorTable>& centres) : centres_(centres) {
  for (const size_t space : kSpaces) {
    head_.lists[space] = centres[space].keys.size();
    lists_[space].resize(head_.lists[space]);
  }
}

uint16_t SegmentWriter::File(size_t space, const VectorTable& vectors, size_t row,
                             Mention mention) {
  const uint16_t list = NearestCentre(centres_[space], vectors, row);
  lists_[space][list].Copy(vectors, row);
  lists_[space][list].keys.back() = std::bit_cast<Key>(mention);
  return list;
}

void SegmentWriter::Add(uint8_t film, const FilmText& text, const PerSpace<VectorTable>& vectors,
                        std::span<const Label> labels) {
  for (const Label& label : labels) head_.labels.push_back({label.key, label.role, film});
  const auto new_item = [&](uint32_t kind) {
    return Mention{static_cast<uint32_t>(head_.items++) * Mention::kKinds + kind, Mention::kNoList,
                   film, 0};
  };
  std::vector<Mention> of_texts(text.texts.size());
  for (uint32_t kind = 0; kind < Mention::kKinds; ++kind) {
    for (size_t row = text.layout.texts[kind].begin; row < text.layout.texts[kind].end; ++row) {
      of_texts[row] = new_item(kind);
      if (!vectors[kMeaningSpace].keys.empty())
        of_texts[row].list = File(kMeaningSpace, vectors[kMeaningSpace], row, of_texts[row]);
    }
  }
  std::vector<Mention> of_entries(text.entries.size());
  for (size_t entry = 0; entry < of_entries.size(); ++entry) {
    const int32_t row = text.meanings[entry];
    of_entries[entry] =
        row < 0 ? new_item(static_cast<uint32_t>(text.entries[entry].kind)) : of_texts[row];
  }
  const uint32_t first_shot = text.layout.entries[static_cast<size_t>(HitKind::kShot)].begin;
  for (size_t frame = 0; frame < vectors[kPictureSpace].keys.size(); ++frame) {
    File(kPictureSpace, vectors[kPictureSpace], frame,
         of_entries[first_shot + text.frame_shots[frame]]);
  }
  for (size_t row = 0; row < text.terms.size(); ++row) {
    const Range postings{text.term_starts[row], text.term_starts[row + 1]};
    for (const Posting posting : postings.Of(text.postings))
      mentions_.emplace_back(text.terms[row], of_entries[posting.entry]).second.weight =
          posting.weight;
  }
}

BlockFileName SegmentWriter::Publish(const std::filesystem::path& folder) && {
  std::ranges::sort(head_.labels);
  head_.labels.erase(std::ranges::unique(head_.labels).begin(), head_.labels.end());
  head_.term_blocks = mentions_.size() / kMentionsInBlock + 1;
  std::ranges::sort(mentions_, [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second.place, b.second.weight) <
           std::tie(b.first, b.second.place, a.second.weight);
  });
  std::vector<TermBlock> blocks(head_.term_blocks);
  for (const auto& [term, mention] : std::exchange(mentions_, {}))
    blocks[term % blocks.size()].Add(term, mention);

  BlockWriter writer;
  writer.Add(head_);
  for (TermBlock& block : blocks) {
    block.starts.push_back(static_cast<uint32_t>(block.mentions.size()));
    writer.Add(std::exchange(block, {}));
  }
  for (std::vector<VectorTable>& lists : lists_) {
    for (VectorTable& list : lists) writer.Add(std::exchange(list, {}));
  }
  return std::move(writer).Publish(folder);
}

Segment::Segment(const std::filesystem::path& folder, const BlockFileName& name)
    : file_(folder, name), head_(file_.Read<SegmentHead>(0)) {}

std::span<const Label> Segment::LabelsOf(Key key) const {
  return std::ranges::equal_range(head_.labels, key, {}, &Label::key);
}

std::vector<Mention> Segment::MentionsOf(Key term) const {
  const auto block = file_.Read<TermBlock>(1 + term % head_.term_blocks);
  const auto found = std::ranges::lower_bound(block.terms, term);
  if (found == block.terms.end() || *found != term) return {};
  const size_t row = found - block.terms.begin();
  return {block.mentions.begin() + block.starts[row],
          block.mentions.begin() + block.starts[row + 1]};
}

VectorTable Segment::List(size_t space, size_t list) const {
  const size_t before = space == kPictureSpace ? head_.lists[kMeaningSpace] : 0;
  return file_.Read<VectorTable>(1 + head_.term_blocks + before + list);
}

}  // namespace cineloom::search
