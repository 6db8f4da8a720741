#include "pipeline/job.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <list>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/signals.h"
#include "cluster/work_queue.h"
#include "cluster/world.h"
#include "memory/archive_corpus.h"
#include "pipeline/analysis_phase.h"
#include "pipeline/edit_phase.h"
#include "pipeline/edit_units.h"
#include "pipeline/film_ids.h"
#include "pipeline/film_units.h"
#include "pipeline/output_folder.h"
#include "pipeline/toolkit_check.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

Outcome RunUnit(EditUnits& edit_units, const Unit& unit, const Checkpoint& checkpoint) {
  switch (unit.kind_case()) {
    case Unit::kProbe:
      return RunProbe(unit.probe(), checkpoint);
    case Unit::kListen:
      return RunListen(unit.listen(), checkpoint);
    case Unit::kWatch:
      return RunWatch(unit.watch(), checkpoint);
    case Unit::kLink:
      return RunLink(unit.link(), checkpoint);
    case Unit::kPlan:
      return edit_units.RunPlan(unit.plan());
    case Unit::kRender:
      return EditUnits::RunRender(unit.render(), checkpoint);
    default:
      break;
  }
  throw Error(ErrorKind::kSystem, "a rank was sent an unknown unit; do all run the same build?");
}

// Every unit builds its film's index anew, in large arrays. Left to adapt, glibc would keep their
// freed space in each thread's heap, doubling what a long film costs.
void ReturnLargeBlocksToTheSystem() {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
}

void RequireArchives(const fs::path& folder) {
  if (!IsFolder(folder)) {
    throw Error(
        ErrorKind::kUsage,
        Printable(folder) + " is not a folder; give the one that `cineloom analyze` wrote to");
  }
  if (ArchiveCorpus(folder).FilmIds().empty()) {
    throw Error(ErrorKind::kUsage,
                fmt::format("there are no archives in {}; make some with `cineloom analyze`",
                            Printable(folder)));
  }
}

JobReport Coordinate(Coordinator& coordinator, JobSpec spec, const std::string& crew) {
  const bool analyses = !spec.films.empty();
  const bool compiles = !spec.instructions.empty();
  std::vector<FoundFilm> films;
  if (analyses) {
    films = FindFilms(spec.films);
    spec.toolkit = ChooseToolkit(spec.weights, CheckModel);
    std::ranges::copy(DescribeToolkit(spec.toolkit), std::back_inserter(spec.notes));
  } else {
    RequireArchives(spec.archives);
  }
  std::list<OutputFolder> outputs;
  if (analyses) outputs.emplace_back(spec.archives);
  std::error_code ignored;
  if (compiles && !(analyses && fs::equivalent(spec.archives, spec.edits, ignored)))
    outputs.emplace_back(spec.edits);

  JobReport report;
  report.notes = spec.notes;
  for (const Lack& lack : spec.toolkit.lacks()) report.lacks.push_back(lack.text());
  const auto write_status = [&](std::string_view state) {
    for (const OutputFolder& output : outputs) output.WriteStatus(FormatStatus(report, state));
  };
  const auto run = [&](Phase&& phase) {
    report.stopped = !coordinator.Run(phase);
    return phase.Report();
  };
  write_status("running");
  for (const std::string& note : spec.notes) Log(note);
  if (analyses) {
    Log(fmt::format("analysing {} {}", Counted(std::ssize(films), "film"), crew));
    AssignIds(spec.archives, films);
    report.films = run(AnalysisPhase(spec, std::move(films)));
  }
  if (compiles && !report.stopped) {
    Log(fmt::format("compiling {} {}", Counted(std::ssize(spec.instructions), "instruction"),
                    crew));
    report.edits = run(EditPhase(spec));
  }
  write_status(report.stopped ? "signal" : "done");
  return report;
}

}  // namespace

std::optional<JobReport> RunJob(const Placement& placement, int threads,
                                const std::function<JobSpec()>& describe) {
  CatchStopSignals();
  ReturnLargeBlocksToTheSystem();
  std::exception_ptr failure;
  {
    const std::unique_ptr<World> world = JoinWorld(placement);
    EditUnits edit_units;
    const RankSetup setup{threads, std::bind_front(RunUnit, std::ref(edit_units)), StopSignalled};
    if (world->rank() != 0) {
      ServeCoordinator(*world, setup);
      return std::nullopt;
    }
    Coordinator coordinator(*world, setup);
    try {
      return Coordinate(
          coordinator, describe(),
          fmt::format("on {} of {}", Counted(world->size(), "rank"), Counted(threads, "thread")));
    } catch (const Error&) {
      failure =
          std::current_exception();  // Thrown on only after the other ranks have left in order.
    }
  }
  std::rethrow_exception(failure);
}

}  // namespace cineloom
