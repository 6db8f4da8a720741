#include "search/film_indexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "archive/archive.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/version.h"
#include "memory/archive_corpus.h"
#include "memory/extractive.h"
#include "schema/memory.pb.h"

namespace cineloom::search {
namespace {

namespace fs = std::filesystem;

// Raise it when embeddings change.
constexpr std::string_view kVectorsVersion = "vectors 1 ";

constexpr const char* kTextFile = "words";
constexpr size_t kInputsBetweenCheckpoints = 8;
constexpr size_t kInputsBetweenSaves = 512;

std::string FileOf(const Encoder& encoder) { return "vectors-" + encoder.key; }

std::vector<fs::path> FoldersOf(const fs::path& archive, const fs::path& spare) {
  std::vector<fs::path> folders{archive.parent_path() / ".cineloom/index" / archive.stem()};
  if (!spare.empty()) folders.push_back(spare / archive.stem());
  return folders;
}

// Taken before the archive is read, so that one replaced meanwhile leaves a stale index.
std::string StampOf(const fs::path& archive) {
  const ArchiveStamp stamp = StampOfFile(archive);
  return std::string(kVectorsVersion) + KeyBuilder()
                                            .Add(kIndexVersion)
                                            .Add(Version())
                                            .Add(stamp.bytes)
                                            .Add(stamp.modified)
                                            .Finish();
}

std::vector<std::vector<float>> EmbedAll(const std::vector<std::string>& inputs,
                                         const Encoder& encoder, int threads) {
  std::vector<std::vector<float>> embeddings(inputs.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < inputs.size(); i = next++) embeddings[i] = encoder.embed(inputs[i]);
  };
  std::vector<std::future<void>> others;
  for (int i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
  return embeddings;
}

}  // namespace

FilmIndexer::FilmIndexer(fs::path archive, Options options)
    : archive_(std::move(archive)),
      options_(std::move(options)),
      store_(FoldersOf(archive_, options_.spare_folder)),
      stamp_(StampOf(archive_)) {}

bool FilmIndexer::HasText() const { return store_.Has(kTextFile, stamp_); }

bool FilmIndexer::HasVectors(const Encoder& encoder) const {
  return store_.Has(FileOf(encoder), stamp_);
}

std::optional<VectorTable> FilmIndexer::StoredVectors(const std::string& model) const {
  std::vector<VectorTable> tables = store_.Read<VectorTable>(FileOf({model, 0, {}}), stamp_);
  return tables.empty() ? std::nullopt : std::optional(std::move(tables.front()));
}

template <typename Table>
void FilmIndexer::Save(const std::string& name, const std::string& stamp,
                       const Table& table) const {
  try {
    store_.Write(name, stamp, table);
  } catch (const Error& error) {
    if (!options_.on_unsaved) throw;
    options_.on_unsaved(error.what());
  }
}

FilmText FilmIndexer::Text() const {
  if (auto stored = store_.Read<FilmText>(kTextFile, stamp_); !stored.empty())
    return std::move(stored.front());
  Memory memory = ArchiveReader(archive_).ReadAllBut(
      {Memory::kFrameTicksFieldNumber, Memory::kObservedFieldNumber});
  CheckMemory(memory, archive_);
  EnsureNarrative(memory);
  FilmText film = IndexText(memory);
  Save(kTextFile, stamp_, film);
  return film;
}

VectorTable FilmIndexer::Meanings(const FilmText& film, const Encoder& encoder,
                                  const Checkpoint& checkpoint) const {
  const auto text_of = [&](size_t row) { return std::string(film.Text(film.texts[row])); };
  return Vectors(film.text_keys, encoder, text_of, checkpoint);
}

VectorTable FilmIndexer::Words(const FilmText& film, const Encoder& encoder,
                               const Checkpoint& checkpoint) const {
  std::set<std::string> distinct;
  for (const Range text : film.texts) {
    for (std::string& word : PlainWords(film.Text(text))) distinct.insert(std::move(word));
  }
  const std::vector<std::string> words(distinct.begin(), distinct.end());
  std::vector<Key> keys(words.size());
  std::ranges::transform(words, keys.begin(), KeyOf);
  return Vectors(keys, encoder, [&](size_t row) { return words[row]; }, checkpoint);
}

VectorTable FilmIndexer::Pictures(const FilmText& film, const Encoder& encoder,
                                  const Checkpoint& checkpoint) const {
  std::optional<ArchiveReader> reader;
  const auto jpeg_of = [&](size_t row) {
    if (!reader) reader.emplace(archive_);
    return reader->ReadJpeg(static_cast<int>(row));
  };
  return Vectors(film.frame_keys, encoder, jpeg_of, checkpoint);
}

VectorTable FilmIndexer::Vectors(const std::vector<Key>& keys, const Encoder& encoder,
                                 const std::function<std::string(size_t)>& input_of,
                                 const Checkpoint& checkpoint) const {
  const std::string file = FileOf(encoder);
  for (VectorTable& table : store_.Read<VectorTable>(file, stamp_)) {
    if (table.keys == keys) return std::move(table);
  }

  // Whatever was embedded before is kept, however stale its file.
  VectorTable known;
  std::unordered_map<Key, size_t> rows;
  for (const VectorTable& table : store_.Read<VectorTable>(file, kVectorsVersion)) {
    for (size_t row = 0; row < table.keys.size(); ++row) {
      if (rows.try_emplace(table.keys[row], rows.size()).second) known.Copy(table, row);
    }
  }
  std::vector<size_t> missing;
  for (size_t row = 0; row < keys.size(); ++row) {
    if (rows.try_emplace(keys[row], rows.size()).second) missing.push_back(row);
  }

  const size_t step = kInputsBetweenCheckpoints * options_.threads;
  for (size_t done = 0, saved = 0; done < missing.size();) {
    checkpoint(static_cast<double>(done) / static_cast<double>(missing.size()));
    if (done - saved >= kInputsBetweenSaves) {
      Save(file, fmt::format("{}unfinished", kVectorsVersion), known);
      saved = done;
    }
    std::vector<std::string> inputs;
    for (size_t i = done; i < std::min(done + step, missing.size()); ++i)
      inputs.push_back(input_of(missing[i]));
    for (const std::vector<float>& embedding : EmbedAll(inputs, encoder, options_.threads))
      known.Add(keys[missing[done++]], embedding);
  }

  VectorTable table;
  table.values.reserve(keys.size() * known.dimensions());
  for (const Key key : keys) table.Copy(known, rows.at(key));
  Save(file, stamp_, table);
  return table;
}

}  // namespace cineloom::search
