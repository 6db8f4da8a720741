#include "search/corpus_draft.h"

#include <algorithm>
#include <map>
#include <utility>

#include "archive/archive.h"
#include "search/film_indexer.h"

namespace cineloom::search {
namespace {

namespace fs = std::filesystem;

class Drafter {
 public:
  Drafter(const fs::path& archives, const CorpusRecipe& recipe, Suspects suspects)
      : corpus_(archives),
        recipe_(recipe),
        suspects_(suspects),
        written_(StampOfFile(ManifestPath(archives))),
        old_(ReadManifest(archives).value_or(Manifest())) {}

  Draft Run() && {
    if (corpus_.ids().size() < 2 && written_.bytes < 0) return {};
    Manifest& manifest = draft_.manifest;
    manifest.recipe = RecipeOfIndex();
    manifest.naming = recipe_.naming;
    KeepSpace(kMeaningSpace, recipe_.encoders.text);
    KeepSpace(kPictureSpace, recipe_.encoders.picture);
    for (const BlockFileName& name : old_.segments)
      manifest.segments.push_back(old_.naming == recipe_.naming ? IfSound(name) : BlockFileName());
    ListFilms();
    PlaceNewFilms();
    DropEmptySegments();
    // Lists mean nothing without their centres.
    if (manifest.centres != old_.centres) std::ranges::fill(manifest.segments, BlockFileName());
    draft_.differs = Pack(manifest) == Pack(old_) ? 0 : 1;
    return std::move(draft_);
  }

 private:
  static constexpr int64_t kNoSegment = -1;

  BlockFileName IfSound(const BlockFileName& name, bool always_verify = false) const {
    const fs::path folder = CorpusIndexFolder(corpus_.folder());
    const ArchiveStamp stamp = StampOfFile(name.In(folder));
    if (stamp.bytes != name.bytes) return {};
    const bool suspect = stamp.modified > written_.modified;
    if (suspects_ == Suspects::kDistrust) return suspect ? BlockFileName() : name;
    if (!suspect && !always_verify) return name;
    try {
      BlockReader(folder, name).Verify();
      return name;
    } catch (const UnusableIndex&) {
      return {};
    }
  }

  void KeepSpace(size_t space, const Encoder& encoder) {
    Manifest& manifest = draft_.manifest;
    manifest.models[space] = encoder.embed ? encoder.key : old_.models[space];
    if (manifest.models[space] == old_.models[space])
      manifest.centres[space] = IfSound(old_.centres[space], /*always_verify=*/true);
  }

  // Whether the film's own index has got embeddings that it lacked.
  bool HasGained(const FilmRow& row, const std::string& id) const {
    return row.entries >= 0 && std::ranges::any_of(kSpaces, [&](size_t space) {
             return row.vectors[space] < 0 && !old_.models[space].empty() &&
                    FilmIndexer(ArchivePath(corpus_.folder(), id), {})
                        .StoredVectors(old_.models[space]);
           });
  }

  void Withdraw(const FilmRow& row) {
    draft_.manifest.segments[row.segment] = {};
    if (row.series != 0) draft_.series.push_back(row.series);
  }

  void ListFilms() {
    Manifest& manifest = draft_.manifest;
    std::map<std::string_view, FilmRow> known;
    for (const FilmRow& row : old_.films) known.emplace(old_.IdOf(row), row);
    for (const std::string& id : corpus_.ids()) {
      const auto old = known.extract(id);
      FilmRow row;
      row.segment = kNoSegment;
      if (old) row = old.mapped();
      const bool changed = !old || manifest.models != old_.models ||
                           row.stamp != corpus_.Stamps()[manifest.films.size()] ||
                           HasGained(row, id);
      if (old && changed) Withdraw(row);
      row.id.begin = static_cast<uint32_t>(manifest.letters.size());
      row.id.end = static_cast<uint32_t>(manifest.letters.append(id).size());
      manifest.films.push_back(row);
      draft_.changed.push_back(changed ? 1 : 0);
    }
    for (const auto& [id, row] : known) Withdraw(row);
  }

  std::vector<size_t> SegmentSizes() const {
    std::vector<size_t> sizes(draft_.manifest.segments.size());
    for (const FilmRow& row : draft_.manifest.films) {
      if (row.segment != kNoSegment) ++sizes[row.segment];
    }
    return sizes;
  }

  void PlaceNewFilms() {
    const size_t room = std::clamp<size_t>(recipe_.films_per_segment, 1, kMostFilmsInSegment);
    std::vector<size_t> sizes = SegmentSizes();
    size_t segment = 0;
    for (FilmRow& row : draft_.manifest.films) {
      if (row.segment != kNoSegment) continue;
      while (segment < sizes.size() && sizes[segment] >= room) ++segment;
      sizes.resize(std::max(sizes.size(), segment + 1));
      draft_.manifest.segments.resize(sizes.size());
      draft_.manifest.segments[segment] = {};
      row.segment = static_cast<int64_t>(segment);
      ++sizes[segment];
    }
  }

  void DropEmptySegments() {
    Manifest& manifest = draft_.manifest;
    std::vector<BlockFileName> kept;
    std::vector<int64_t> numbers;
    for (const size_t size : SegmentSizes()) {
      const BlockFileName name = manifest.segments[numbers.size()];
      numbers.push_back(std::ssize(kept));
      if (size > 0) kept.push_back(name);
    }
    manifest.segments = std::move(kept);
    for (FilmRow& row : manifest.films) row.segment = numbers[row.segment];
  }

  ArchiveCorpus corpus_;
  const CorpusRecipe& recipe_;
  Suspects suspects_;
  // Of the manifest.
  ArchiveStamp written_;
  Manifest old_;
  Draft draft_;
};

}  // namespace

Draft MakeDraft(const fs::path& archives, const CorpusRecipe& recipe, Suspects suspects) {
  return Drafter(archives, recipe, suspects).Run();
}

}  // namespace cineloom::search
