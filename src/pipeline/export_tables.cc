#include "pipeline/export_tables.h"

#include <fmt/format.h>

#include <cerrno>
#include <deque>
#include <fstream>
#include <optional>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "base/signals.h"
#include "memory/archive_corpus.h"
#include "memory/extractive.h"
#include "memory/script.h"
#include "memory/tables.h"
#include "pipeline/output_folder.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// A PendingFile that is written piece by piece.
class GrowingFile {
 public:
  explicit GrowingFile(const fs::path& target)
      : target_(target), pending_(target), stream_(pending_.path(), std::ios::binary) {
    Check();
  }

  void Append(std::string_view bytes) {
    stream_ << bytes;
    Check();
  }

  void Close() {
    stream_.close();
    Check();
  }

  void Publish() { pending_.Publish(); }

 private:
  void Check() const {
    if (stream_) return;
    const std::string cause = SystemErrorText(errno);
    throw Error(ErrorKind::kSystem, fmt::format("cannot write {}: {}", Printable(target_), cause));
  }

  fs::path target_;
  PendingFile pending_;
  std::ofstream stream_;
};

class TableFiles {
 public:
  explicit TableFiles(const fs::path& folder) {
    const std::vector<TableText> heads = TableHeads();
    for (const TableText& table : heads) {
      files_.emplace_back(folder / (table.name + ".csv"));
      files_.emplace_back(folder / (table.name + ".jsonl"));
    }
    Append(heads);
  }

  void Append(const std::vector<TableText>& tables) {
    for (auto file = files_.begin(); const TableText& table : tables) {
      (file++)->Append(table.csv);
      (file++)->Append(table.json_lines);
    }
  }

  // All are written before any is replaced, so that a full disk leaves the old set.
  void Publish() {
    for (GrowingFile& file : files_) file.Close();
    for (GrowingFile& file : files_) file.Publish();
  }

 private:
  std::deque<GrowingFile> files_;
};

std::vector<fs::path> FindArchives(const fs::path& archives) {
  if (!IsFolder(archives)) {
    if (archives.extension() == kArchiveExtension && FileExists(archives)) return {archives};
    throw Error(ErrorKind::kUsage,
                Printable(archives) +
                    " is neither a folder nor an archive; give what `cineloom analyze` wrote");
  }
  std::vector<fs::path> paths;
  for (const std::string& id : ArchiveCorpus(archives).FilmIds())
    paths.push_back(ArchivePath(archives, id));
  if (paths.empty()) {
    throw Error(ErrorKind::kUsage,
                fmt::format("there are no archives in {}; make some with `cineloom analyze`",
                            Printable(archives)));
  }
  return paths;
}

Memory ReadMemory(const fs::path& archive) {
  Memory memory = ArchiveReader(archive).ReadAllBut(
      {Memory::kFrameTicksFieldNumber, Memory::kObservedFieldNumber});
  CheckMemory(memory, archive);
  // A film's id is its archive's name, so a copy under another name is another film.
  memory.mutable_film()->set_id(Printable(archive.stem()));
  EnsureNarrative(memory);
  return memory;
}

}  // namespace

ExportReport ExportTables(const fs::path& archives, const fs::path& out) {
  const std::vector<fs::path> paths = FindArchives(archives);
  const OutputFolder lock(out);
  const fs::path scripts = out / "scripts";
  MakeFolders(scripts);
  RemovePendingFiles(scripts);
  TableFiles tables(out);

  ExportReport report;
  Progress progress(static_cast<double>(paths.size()));
  for (const fs::path& path : paths) {
    if (StopSignalled())
      throw Error(ErrorKind::kStopped, "stopped; no table was replaced, so run it again");
    progress.Show("exporting");
    progress.Add(1);
    std::optional<Memory> memory;
    try {
      memory = ReadMemory(path);
    } catch (const Error& error) {
      report.failures.emplace_back(error.what());
      continue;
    }
    tables.Append(TableRows(*memory));
    PublishFile(scripts / (path.stem().native() + ".txt"), ScriptOf(*memory));
    ++report.films;
  }
  if (report.films > 0) tables.Publish();
  return report;
}

}  // namespace cineloom
