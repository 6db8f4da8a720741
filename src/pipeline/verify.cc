#include "pipeline/verify.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "base/signals.h"
#include "memory/archive_corpus.h"
#include "memory/corrections_file.h"
#include "pipeline/film_stamps.h"
#include "pipeline/film_units.h"
#include "pipeline/weak_layers.h"
#include "schema/film_time.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

class ArchiveCheck {
 public:
  ArchiveCheck(fs::path archive, const FilmFolders& films, VerifiedArchive& result)
      : archive_(std::move(archive)), films_(films), result_(result) {}

  void Run() {
    if (!FileExists(archive_) && FileExists(SetAsidePath(archive_))) {
      Fail("no_archive", "its damaged archive was set aside; analyse its film again");
      return;
    }
    if (!FileExists(archive_) && ReadStamp(archive_).has_head()) {
      Warn("archive_gone", fmt::format("its archive is gone; analyse its film again, or forget it "
                                       "by removing .cineloom/stamps/{}",
                                       result_.id));
      return;
    }
    if (!Attempt("unreadable", [&] { result_.bytes = InputFile(archive_).size(); })) return;
    Memory memory;
    if (!Attempt("damaged", [&] { memory = Read(); })) return;
    result_.seconds = SecondsOf(memory.film(), memory.film().duration_ticks());
    result_.layers = LayersOf(memory);
    Attempt("corrections", [&] { ReadCorrections(CorrectionsPath(archive_)); });
    Attempt("unreadable", [&] { FindFilm(memory.film()); });
    for (const Notice& notice : memory.notices()) {
      const bool is_error = notice.severity() == Notice::ERROR;
      result_.faults.push_back({is_error ? "incomplete" : "notice", is_error, notice.text()});
    }
    for (std::string& text : WeakLayersOf(memory)) Warn("weak_layer", std::move(text));
  }

 private:
  void Fail(std::string kind, std::string text) {
    result_.faults.push_back({std::move(kind), true, std::move(text)});
  }

  void Warn(std::string kind, std::string text) {
    result_.faults.push_back({std::move(kind), false, std::move(text)});
  }

  template <typename Work>
  bool Attempt(const char* kind, const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      Fail(KindOf(error) == ErrorKind::kNewerFormat ? "newer_format" : kind, error.what());
      return false;
    }
  }

  Memory Read() {
    const ArchiveReader archive(archive_, ArchiveReader::Check::kFirst);
    Memory memory = archive.Verify();
    CheckMemory(memory, archive_);
    if (!archive.HasSeal()) {
      Warn("unsealed",
           "no checksum covers its text, as an older release or another program wrote it last");
    }
    return memory;
  }

  void FindFilm(const Film& film) {
    using enum FilmPlace::State;
    const FilmPlace place = LocateFilm(film, archive_, films_, /*trusts_stamp=*/false);
    result_.film = place.path;
    if (place.state == kMoved) {
      Warn("film_moved", fmt::format("its film is now {}", Printable(place.path)));
    } else if (place.state == kMissing) {
      Warn("film_missing", WhyNotFound(place, films_));
    } else if (place.state == kChanged) {
      Fail("film_changed", WhyNotFound(place, films_));
      if (IsFilmAsStamped(place.path, archive_)) DistrustFilm(archive_);
    }
  }

  fs::path archive_;
  const FilmFolders& films_;
  VerifiedArchive& result_;
};

// With those of the films whose archives were deleted, or set aside and not made again.
std::set<std::string> IdsToVerify(const fs::path& folder) {
  const std::vector<std::string> whole = ArchiveCorpus(folder).FilmIds();
  std::set<std::string> ids(whole.begin(), whole.end());
  ids.merge(StampedIds(folder));
  return ids;
}

// A profile is the user's choice, so a layer is missed only where other films have it.
void AddMissingLayers(std::vector<VerifiedArchive>& archives) {
  std::set<std::string> known;
  for (const VerifiedArchive& archive : archives)
    known.insert(archive.layers.begin(), archive.layers.end());
  for (VerifiedArchive& archive : archives) {
    std::vector<std::string> lacked;
    std::ranges::copy_if(known, std::back_inserter(lacked), [&](const std::string& layer) {
      return IsMissedLayer(layer) && !archive.layers.contains(layer);
    });
    if (lacked.empty() || archive.film.empty()) continue;
    archive.faults.push_back(
        {"missing_layer", false,
         fmt::format("it lacks {}, which other films here have; analyse it as they were",
                     fmt::join(lacked, ", "))});
  }
}

}  // namespace

std::string_view VerifiedArchive::Status() const {
  if (faults.empty()) return "ok";
  return std::ranges::any_of(faults, &ArchiveFault::is_error) ? "error" : "warning";
}

std::vector<VerifiedArchive> VerifyArchives(const fs::path& archives, const FilmFolders& films,
                                            int threads) {
  const bool is_one = archives.extension() == kArchiveExtension && !IsFolder(archives);
  if (is_one ? !FileExists(archives) : !IsFolder(archives)) {
    throw Error(ErrorKind::kUsage, Printable(archives) +
                                       " is neither an archive nor a folder; give the one that "
                                       "`cineloom analyze` wrote to");
  }
  const fs::path folder = is_one ? archives.parent_path() : archives;
  std::vector<VerifiedArchive> results;
  for (const std::string& id : is_one ? std::set{archives.stem().native()} : IdsToVerify(folder))
    results.emplace_back().id = id;
  if (results.empty())
    throw Error(ErrorKind::kUsage, "there are no archives in " + Printable(archives));

  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  const auto work = [&] {
    for (size_t i = next++; i < results.size() && !StopSignalled(); i = next++, ++done)
      ArchiveCheck(ArchivePath(folder, results[i].id), films, results[i]).Run();
  };
  std::vector<std::future<void>> workers(std::min<size_t>(threads, results.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  Progress progress(static_cast<double>(results.size()));
  size_t shown = 0;
  for (std::future<void>& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      const size_t now = done;
      progress.Add(static_cast<double>(now - std::exchange(shown, now)));
      progress.Show(fmt::format("{} of {} read", now, Counted(std::ssize(results), "archive")));
    }
    worker.get();
  }
  if (StopSignalled()) throw Error(ErrorKind::kStopped, "stopped by a signal");
  AddMissingLayers(results);
  return results;
}

}  // namespace cineloom
