#include "search/corpus_index.h"

#include <algorithm>
#include <utility>

namespace cineloom::search {

std::shared_ptr<const CorpusIndex> CorpusIndex::Open(const ArchiveCorpus& corpus) {
  if (corpus.ids().size() <= kMostFilmsWithout) return nullptr;
  try {
    std::optional<Manifest> manifest = ReadManifest(corpus.folder());
    return manifest ? std::make_shared<CorpusIndex>(corpus, *std::move(manifest)) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

CorpusIndex::CorpusIndex(const ArchiveCorpus& corpus, Manifest manifest)
    : manifest_(std::move(manifest)), rows_(corpus.ids().size()) {
  for (const size_t space : kSpaces)
    centres_[space] = ReadCentres(corpus.folder(), manifest_.centres[space]);
  const std::vector<std::string>& ids = corpus.ids();
  const auto enter = [&](const FilmRow& row) {
    const std::string_view id = manifest_.IdOf(row);
    const size_t film = std::ranges::lower_bound(ids, id, std::less()) - ids.begin();
    if (film == ids.size() || ids[film] != id || corpus.Stamps()[film] != row.stamp ||
        row.entries < 0) {
      return -1;
    }
    rows_[film] = &row;
    return static_cast<int>(film);
  };
  const std::vector<std::vector<size_t>> members = manifest_.Members();
  for (size_t segment = 0; segment < members.size(); ++segment) {
    try {
      parts_.push_back({{CorpusIndexFolder(corpus.folder()), manifest_.segments[segment]}, {}});
    } catch (const UnusableIndex&) {
      continue;  // Its films are searched without it.
    }
    for (const size_t row : members[segment])
      parts_.back().films.push_back(enter(manifest_.films[row]));
  }
}

std::vector<CorpusIndex::Bearer> CorpusIndex::BearersOf(Key name) const {
  std::vector<Bearer> bearers;
  for (const Part& part : parts_) {
    for (const Label& label : part.segment.LabelsOf(name)) {
      if (const int film = part.films[label.film]; film >= 0)
        bearers.push_back({static_cast<size_t>(film), label.role});
    }
  }
  return bearers;
}

VectorTable ReadCentres(const std::filesystem::path& archives, const BlockFileName& name) {
  if (name.bytes == 0) return {};
  return BlockReader(CorpusIndexFolder(archives), name).Read<VectorTable>(0);
}

}  // namespace cineloom::search
