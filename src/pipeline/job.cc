#include "pipeline/job.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <list>
#include <utility>

#include "archive/archive.h"
#include "base/error.h"
#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "cluster/last_words.h"
#include "cluster/verdict.h"
#include "cluster/work_queue.h"
#include "cluster/worker_rank.h"
#include "cluster/world.h"
#include "memory/archive_corpus.h"
#include "pipeline/benchmark_phase.h"
#include "pipeline/corpus_index_phase.h"
#include "pipeline/disk_check.h"
#include "pipeline/edit_units.h"
#include "pipeline/film_units.h"
#include "pipeline/foreman.h"
#include "pipeline/job_films.h"
#include "pipeline/judge_phase.h"
#include "pipeline/measure_phase.h"
#include "pipeline/node_check.h"
#include "pipeline/output_folder.h"
#include "pipeline/pages.h"
#include "pipeline/projection.h"
#include "pipeline/sample_units.h"
#include "pipeline/spending.h"
#include "pipeline/story_units.h"
#include "pipeline/study.h"
#include "pipeline/toolkit_check.h"
#include "pipeline/variant_memory.h"
#include "search/index.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// A rank that died may have written the archive, and removed the files that it was made from.
Outcome RunLinkAgain(const FilmUnit& unit, const Checkpoint& checkpoint) {
  FilmUnit fresh = unit;
  fresh.clear_senses();
  Outcome outcome = RunProbe(fresh, checkpoint);
  if (!outcome.has_archived()) return RunLink(unit, checkpoint);
  outcome.mutable_archived()->set_kept(false);
  return outcome;
}

Outcome RunUnit(EditUnits& edit_units, const Unit& unit, const Checkpoint& checkpoint,
                const Purse& purse, const Team& team) {
  switch (unit.kind_case()) {
    case Unit::kCheck:
      return RunNodeCheck(unit.check());
    case Unit::kMeasure:
      return RunMeasure(unit.measure());
    case Unit::kProbe:
      return RunProbe(unit.probe(), checkpoint);
    case Unit::kListen:
      return RunListen(unit.listen(), checkpoint);
    case Unit::kWatch:
      return RunWatch(unit.watch(), checkpoint);
    case Unit::kLink:
      return unit.again() ? RunLinkAgain(unit.link(), checkpoint)
                          : RunLink(unit.link(), checkpoint);
    case Unit::kDescribe:
      return RunDescribe(unit.describe(), checkpoint, purse);
    case Unit::kNarrate:
      return RunNarrate(unit.narrate(), checkpoint, purse);
    case Unit::kEstimate:
      return RunEstimate(unit.estimate(), checkpoint);
    case Unit::kIndex:
      UpdateIndex(ArchivePath(unit.index().archives(), unit.index().film().id()),
                  unit.index().toolkit(), checkpoint);
      return {};
    case Unit::kCorpusIndex:
      return RunCorpusIndex(unit.corpus_index(), team, checkpoint);
    case Unit::kPlan:
      return edit_units.RunPlan(unit.plan(), purse);
    case Unit::kRender:
      return EditUnits::RunRender(unit.render(), checkpoint);
    case Unit::kDerive:
      return RunDerive(unit.derive());
    case Unit::kJudge:
      return RunJudge(unit.judge(), purse);
    case Unit::kScore:
      return RunBenchmarkUnit(unit.score(), checkpoint, purse);
    case Unit::kSurvey:
      return RunSurvey(unit.survey());
    case Unit::kSample:
      return RunSample(unit.sample(), checkpoint);
    case Unit::KIND_NOT_SET:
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

void ChooseWeights(const std::vector<FoundFilm>& films, JobSpec& spec) {
  if (!std::ranges::all_of(films, &FoundFilm::archive_only)) {
    spec.toolkit = ChooseToolkit(spec.weights, CheckModel);
  } else if (spec.stages.contains(kIndexStage) && spec.weights.profile != "fast") {
    spec.toolkit = ChooseSearchToolkit(spec.weights, CheckModel);
    spec.toolkit.clear_lacks();  // `cineloom search` tells of them, and can index by itself.
  }
  if (const auto count = std::ranges::count(films, true, &FoundFilm::archive_only); count > 0)
    spec.notes.push_back(fmt::format("working on {} without the film", Counted(count, "archive")));
  std::ranges::copy(DescribeToolkit(spec.toolkit), std::back_inserter(spec.notes));
}

std::list<OutputFolder> HoldOutputs(const JobSpec& spec) {
  std::vector<fs::path> held;
  std::list<OutputFolder> outputs;
  const auto hold = [&](const fs::path& folder) {
    // A second lock on one folder would wait for the first.
    std::error_code ignored;
    if (std::ranges::none_of(
            held, [&](const fs::path& other) { return fs::equivalent(folder, other, ignored); }))
      outputs.emplace_back(held.emplace_back(folder));
  };
  if (!spec.films.empty()) hold(spec.archives);
  if (spec.Compiles() || spec.benchmark) hold(spec.edits);
  if (spec.study.score && spec.Scores()) hold(spec.study.score->out);
  return outputs;
}

void PrepareToSpend(JobSpec& spec, Study& study, Spending& spending) {
  const bool analyses = !spec.films.empty();
  if (analyses || spec.owns_archives) spending.Include(spec.archives);
  if (!spec.edits.empty()) spending.Include(spec.edits);
  study.IncludeFolders();
  if (analyses) spending.CheckServers({kDescribeStage, kNarrateStage}, spec.archives, spec);
  if (!spec.instructions.empty() && spec.AsksModelTo(kPlanStage))
    spending.CheckServers({kPlanStage}, spec.edits, spec);
  study.CheckServers();
}

void Project(Coordinator& coordinator, JobSpec spec, const std::vector<FoundFilm>& films,
             JobReport& report) {
  if (films.empty() && (spec.instructions.empty() || !spec.stages.contains(kRenderStage))) return;
  if (!std::ranges::all_of(films, &FoundFilm::archive_only)) ChooseWeights(films, spec);
  std::ranges::transform(spec.toolkit.lacks(), std::back_inserter(report.lacks), &Lack::text);
  ProjectJob(spec, films, [&](Phase& phase) { return coordinator.Run(phase); }, report);
  if (report.stop || !(spec.AsksModels() || spec.AsksModelTo(kPlanStage))) return;
  // Counting a model's questions takes the archives, so the analysis follows and tells all this.
  report.parts.clear();
  report.lacks.clear();
  if (const auto& projection = report.costs.projection; projection && projection->films.items > 0)
    Log(FormatProjection(*projection) +
        "the films are now analysed, to count the model's questions");
}

JobReport Coordinate(Coordinator& coordinator, JobSpec spec, JobReport::Venue venue) {
  const bool analyses = !spec.films.empty();
  const bool model_plans = !spec.instructions.empty() && spec.AsksModelTo(kPlanStage);
  if (!analyses && !spec.benchmark) RequireArchives(spec.archives);
  std::vector<FoundFilm> films = ListFilms(spec);
  CheckAnswersEarly(spec, films);
  JobReport report;
  report.venue = std::move(venue);
  report.costs.budget_usd = spec.budget_usd;
  if (spec.estimate) report.costs.estimate.emplace();
  const bool asks_servers =
      spec.AsksModels() || model_plans || (spec.benchmark && spec.benchmark->AsksModel());
  if (spec.estimate) Project(coordinator, spec, films, report);
  if (spec.estimate && (!asks_servers || report.stop)) return report;

  // A bad key is told before any weights are fetched. Without servers, bad weights are told before
  // any folder is made.
  const auto choose_weights = [&] {
    if (analyses) ChooseWeights(films, spec);
    if (spec.Compiles()) AddPlanningModels(spec);
  };
  if (!asks_servers) choose_weights();
  const std::list<OutputFolder> outputs = HoldOutputs(spec);
  Spending spending(spec.budget_usd);
  Foreman foreman(coordinator, spec, outputs, spending, report);
  Study study(spec, spending, report, [&](Phase& phase, const fs::path& folder, bool asks) {
    PhaseReport done = foreman.Run(phase, folder, asks);
    if (spec.estimate) AddCosts(done.estimate, "", *report.costs.estimate);
    return done;
  });
  PrepareToSpend(spec, study, spending);
  spending.AddTo(report);
  if (asks_servers && !report.stop) choose_weights();
  if (!report.stop) CheckNodes(coordinator, spec, films, outputs);
  if (std::string warning = CheckRoomForEdits(spec); !warning.empty())
    spec.notes.push_back(std::move(warning));

  report.venue.device = DescribeDevices(coordinator.RanksByDevice());
  if (analyses || spec.benchmark) Log("device: " + report.venue.device);
  report.notes = spec.notes;
  std::ranges::transform(spec.toolkit.lacks(), std::back_inserter(report.lacks), &Lack::text);
  foreman.Begin();
  std::ranges::for_each(spec.notes, Log);
  study.Run(std::move(films), fmt::format("on {} of {}", Counted(report.venue.ranks, "rank"),
                                          Counted(report.venue.threads, "thread")));
  foreman.End();
  for (const std::string& warning : WriteJobPages(spec)) Log("warning: " + warning);
  return report;
}

}  // namespace

int RunJob(const Placement& placement, int threads, DeviceWish device,
           const std::function<JobSpec()>& describe,
           const std::function<int(const JobReport&)>& conclude) {
  CatchStopSignals();
  ReturnLargeBlocksToTheSystem();
  const std::unique_ptr<World> world = JoinWorld(placement);
  LastWords::CatchCrashes();
  const auto run = [edit_units = std::make_shared<EditUnits>()](
                       const Unit& unit, const Checkpoint& checkpoint, const Purse& purse,
                       const Team& team) {
    Outcome outcome = RunUnit(*edit_units, unit, checkpoint, purse, team);
    WritePageOf(unit, outcome);
    return outcome;
  };
  const ChosenDevice chosen = ChooseDevice(device, placement);
  const RankSetup setup{threads,     run,         StopSignalled, MemoryShare(placement),
                        chosen.name, chosen.fault};
  if (world->rank() != 0) {
    // Without rank 0, MPI would never end.
    if (!ServeCoordinator(*world, setup)) return kExitStoppedEarly;
    world->Leave(kExitDone);
    return kExitDone;
  }

  std::exception_ptr failure;
  int code = kExitStoppedEarly;
  bool frozen = false;
  {
    Coordinator coordinator(*world, setup);
    try {
      if (!chosen.fault.empty())
        throw Error(ErrorKind::kUsage, "cannot use --device cuda: " + chosen.fault);
      code = conclude(Coordinate(coordinator, describe(), VenueOf(world->size(), threads)));
      PostVerdict(code);
    } catch (const Error&) {
      failure = std::current_exception();  // Thrown on after the other ranks have left in order.
    }
    frozen = coordinator.has_frozen_ranks();
  }
  if (frozen && !failure) world->Abort(code);
  world->Leave(code);
  if (failure) std::rethrow_exception(failure);
  return code;
}

}  // namespace cineloom
