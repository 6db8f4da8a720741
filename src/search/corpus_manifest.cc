#include "search/corpus_manifest.h"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "base/record_file.h"
#include "base/version.h"
#include "search/film_indexer.h"

namespace cineloom::search {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersionField = "format_version ";

}  // namespace

std::vector<std::vector<size_t>> Manifest::Members() const {
  std::vector<std::vector<size_t>> members(segments.size());
  for (size_t row = 0; row < films.size(); ++row) members.at(films[row].segment).push_back(row);
  return members;
}

fs::path CorpusIndexFolder(const fs::path& archives) { return archives / ".cineloom/corpus"; }

fs::path ManifestPath(const fs::path& archives) { return CorpusIndexFolder(archives) / "manifest"; }

std::string RecipeOfIndex() { return fmt::format("{} {}", Version(), kIndexVersion); }

std::optional<Manifest> ReadManifest(const fs::path& archives) {
  int version = 0;
  std::optional<Manifest> manifest;
  try {
    RecordReader reader(ManifestPath(archives));
    const std::string head = reader.Next().value_or("");
    if (head.starts_with(kVersionField))
      std::from_chars(head.data() + kVersionField.size(), head.data() + head.size(), version);
    if (version == kCorpusFormatVersion) manifest = Unpack<Manifest>(reader.Next().value_or(""));
  } catch (const Error&) {
    return std::nullopt;
  }
  if (version > kCorpusFormatVersion)
    throw NewerFormatError(Printable(ManifestPath(archives)), version, kCorpusFormatVersion);
  if (manifest && manifest->recipe != RecipeOfIndex()) manifest.reset();
  return manifest;
}

void WriteManifest(const fs::path& archives, const Manifest& manifest) {
  const fs::path folder = CorpusIndexFolder(archives);
  MakeFolders(folder);
  RecordWriter writer(ManifestPath(archives));
  writer.Add(fmt::format("{}{}", kVersionField, kCorpusFormatVersion));
  writer.Add(Pack(manifest));
  writer.Publish();

  std::set<fs::path> named{ManifestPath(archives)};
  for (const BlockFileName& name : manifest.centres) named.insert(name.In(folder));
  for (const BlockFileName& name : manifest.segments) named.insert(name.In(folder));
  for (const fs::path& path : ListFolder(folder)) {
    // NFS does not let go of a file that a search has open.
    std::error_code ignored;
    if (!named.contains(path)) fs::remove(path, ignored);
  }
}

}  // namespace cineloom::search
