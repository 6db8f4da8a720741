#include "pipeline/pages.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "pipeline/edit_folder.h"
#include "pipeline/job_spec.h"
#include "report/film_page.h"
#include "report/folder_page.h"
#include "schema/unit.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Where the edit says that its archives are, or else `otherwise`.
ArchivesOfEdit RememberedArchivesOr(fs::path otherwise) {
  return [otherwise = std::move(otherwise)](const fs::path& edit) {
    try {
      const std::optional<EditVersion> version = EditFolder(edit).LastVersion();
      return version && IsFolder(version->archives) ? version->archives : otherwise;
    } catch (const Error&) {
      return otherwise;
    }
  };
}

// One line, however many pages failed.
std::vector<std::string> TryFolderPage(const fs::path& folder, const RunFolders& others,
                                       const fs::path& archives) {
  std::vector<std::string> causes;
  try {
    causes = WriteFolderPage(folder, others, RememberedArchivesOr(archives));
  } catch (const std::exception& error) {
    if (KindOf(error) != ErrorKind::kStopped) causes = {error.what()};
  }
  if (causes.empty()) return {};
  return {fmt::format("the report of {} is not whole: {}{}", Printable(folder), causes.front(),
                      causes.size() > 1 ? fmt::format(" (and {} more)", causes.size() - 1) : "")};
}

}  // namespace

void WritePageOf(const Unit& unit, const Outcome& outcome) {
  try {
    if (outcome.has_edited()) {
      const EditUnit& edit = unit.has_plan() ? unit.plan() : unit.render();
      RefreshEditPage(
          edit.folder(), [&](const fs::path&) { return edit.archives(); }, PageFor::kCompiled);
    } else if (outcome.has_archived() && unit.has_narrate()) {
      RefreshFilmPage(ArchivePath(unit.narrate().archives(), unit.narrate().film_id()));
    } else if (outcome.has_archived() && (unit.has_probe() || unit.has_link())) {
      const FilmUnit& film = unit.has_link() ? unit.link() : unit.probe();
      RefreshFilmPage(ArchivePath(film.archives(), film.film().id()));
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): rank 0 tries again, and tells.
  }
}

std::vector<std::string> WriteJobPages(const JobSpec& spec) {
  const bool analysed = !spec.films.empty();
  const bool edited = !spec.estimate && (spec.Compiles() || spec.Scores() || spec.benchmark) &&
                      IsFolder(spec.edits);
  std::error_code ignored;
  std::vector<std::string> warnings;
  if (analysed && !(edited && fs::equivalent(spec.archives, spec.edits, ignored)))
    warnings = TryFolderPage(spec.archives, {}, spec.archives);
  if (!edited) return warnings;
  const RunFolders others{analysed ? spec.archives : fs::path(),
                          spec.study.score ? spec.study.score->out : fs::path()};
  std::ranges::move(TryFolderPage(spec.edits, others, spec.archives), std::back_inserter(warnings));
  return warnings;
}

void RefreshFolderPage(const fs::path& folder) {
  for (const std::string& warning : TryFolderPage(folder, {}, {})) Log("warning: " + warning);
}

std::vector<std::string> WriteReport(const fs::path& folder, const fs::path& archives) {
  for (const fs::path& given : {folder, archives}) {
    if (!given.empty() && !IsFolder(given))
      throw Error(ErrorKind::kUsage, Printable(given) + " is not a folder");
  }
  const ArchivesOfEdit archives_of =
      archives.empty() ? RememberedArchivesOr({}) : [&](const fs::path&) { return archives; };
  if (FileExists(folder / "result.json")) {
    try {
      RefreshEditPage(fs::canonical(folder), archives_of, PageFor::kAny);
    } catch (const nlohmann::json::exception&) {
      throw Error(ErrorKind::kBadInput,
                  Printable(folder / "result.json") + " is damaged; compile the edit again");
    }
    return {};
  }
  if (!HasSomethingToReport(folder)) {
    throw Error(
        ErrorKind::kUsage,
        Printable(folder) + " holds no archives, edits or scores; give a job's --out folder");
  }
  // It takes no lock, so that a job can be looked at while it runs. Every write is atomic.
  return WriteFolderPage(folder, {}, archives_of);
}

}  // namespace cineloom
