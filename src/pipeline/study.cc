#include "pipeline/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "archive/archive.h"
#include "base/files.h"
#include "llm/config.h"
#include "llm/preflight.h"
#include "memory/archive_corpus.h"
#include "pipeline/analysis_phase.h"
#include "pipeline/benchmark_phase.h"
#include "pipeline/corpus_index_phase.h"
#include "pipeline/disk_check.h"
#include "pipeline/edit_phase.h"
#include "pipeline/film_ids.h"
#include "pipeline/film_stamps.h"
#include "pipeline/job_spec.h"
#include "pipeline/judge_phase.h"
#include "pipeline/measure_phase.h"
#include "pipeline/output_folder.h"
#include "pipeline/spending.h"
#include "pipeline/variant_memory.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Of its edits and of its scores.
std::string RunFolder(const MethodVariant& variant, int repeat) {
  return fmt::format("{}/run-{}", variant.name, repeat + 1);
}

double DollarsPaidFor(const fs::path& archives) {
  double dollars = 0;
  for (const auto& [item, usage] : Treasury(archives / "spending.jsonl", std::nullopt).Spent())
    dollars += item == kServerCheckItem ? 0 : usage.usd();
  return dollars;
}

bool HasToldArchives(const fs::path& archives) {
  return std::ranges::any_of(ArchiveCorpus(archives).FilmIds(), [&](const std::string& id) {
    try {
      const Narration told = ArchiveReader(ArchivePath(archives, id))
                                 .ReadOnly({Memory::kNarrationFieldNumber})
                                 .narration();
      return !told.described_by().empty() || !told.narrated_by().empty();
    } catch (const Error&) {
      return false;  // Deriving it reports the cause.
    }
  });
}

}  // namespace

void CheckAnswersEarly(const JobSpec& spec, std::vector<FoundFilm> films) {
  if (!spec.study.score) return;
  const ScoreRequest& score = *spec.study.score;
  cinebench::KnownFilms known;
  if (IsFolder(spec.archives)) known = cinebench::FilmsOfArchives(spec.archives);
  AssignIds(spec.archives, films);
  for (const FoundFilm& film : films) {
    if (film.archive_only) continue;
    const auto old = std::ranges::find(known, film.entry.id(), &cinebench::KnownFilm::id);
    if (old != known.end() && !FileExists(film.entry.path())) continue;
    if (old != known.end() && old->path == film.entry.path() &&
        IsFilmAsStamped(film.entry.path(), ArchivePath(spec.archives, film.entry.id()))) {
      continue;
    }
    // The film may have changed since its archive was made.
    (old == known.end() ? known.emplace_back() : *old) = cinebench::FilmBeforeAnalysis(film.entry);
  }
  TaskList answers = score.answers;
  for (const Instruction& instruction : spec.instructions) {
    if (spec.study.variants.empty() && spec.edits / instruction.id() == score.out) {
      answers.faults.Add(
          fmt::format("the id {} is the name of the scores' folder; change it, or "
                      "give \"score\" another \"out\"",
                      QuoteValue(instruction.id())));
    }
  }
  cinebench::ResolveTasks(answers, known);
}

Study::Study(JobSpec& spec, Spending& spending, JobReport& report, PhaseRunner run)
    : spec_(spec),
      spending_(spending),
      report_(report),
      run_(std::move(run)),
      score_(spec.study.score ? &*spec.study.score : nullptr) {}

// What earlier jobs spent on other variants and repeats counts too.
void Study::IncludeFolders() {
  if (score_ != nullptr) spending_.Include(score_->out, "judge/");
  if (spec_.edits.empty()) return;
  for (const MethodVariant& variant : AllVariants()) {
    if (variant.HasOwnMemory() && (spec_.owns_archives || !spec_.study.variants.empty()))
      spending_.Include(VariantArchives(spec_.archives, variant), variant.name + "/memory/");
    for (int repeat = 0; repeat < kMostRepeats; ++repeat) {
      const std::string run = RunFolder(variant, repeat);
      if (repeat >= spec_.study.repeats && !IsFolder(spec_.edits / run)) break;
      spending_.Include(spec_.edits / run, run + "/");
    }
  }
}

void Study::CheckServers() {
  if (spec_.benchmark) {
    PrepareBenchmark();
    return;
  }
  if (spec_.films.empty() && spec_.AsksModels() && HasToldArchives(spec_.archives))
    spending_.CheckServers({kDescribeStage, kNarrateStage}, spec_.edits, spec_);
  const std::string judge(kJudgeAgent);
  if (!spec_.reasoner.servers().contains(judge)) return;
  spending_.CheckServers({kJudgeAgent}, score_->out, spec_);
  const Server& server = spec_.reasoner.servers().at(judge);
  if (server.pictures_per_request() > 0) return;
  const std::string cause = server.model() + " is shown no pictures, so it cannot judge videos";
  if (!score_->judge.empty() || !score_->edits.empty())
    throw Error(ErrorKind::kUsage, cause + "; choose a judge that sees, or do without CQ");
  spec_.notes.push_back(cause + ", and CQ is left out");
  spec_.reasoner.mutable_servers()->erase(judge);
}

void Study::Run(std::vector<FoundFilm> films, const std::string& crew) {
  if (!spec_.films.empty() && report_.GoesOn()) {
    Log(fmt::format("analysing {} {}", Counted(std::ssize(films), "film"), crew));
    Analyse(std::move(films));
    IndexCorpus();
  }
  if (spec_.Compiles() && report_.GoesOn()) {
    Log(fmt::format("compiling {} {}", Counted(std::ssize(spec_.instructions), "instruction"),
                    crew));
    Compile();
  }
  if (spec_.Scores() && report_.GoesOn()) Score();
  if (spec_.benchmark && report_.GoesOn()) RunBenchmark(crew);
}

void Study::PrepareBenchmark() {
  spending_.CheckServers({BenchmarkNamed(spec_.study.benchmark.name).agent}, spec_.edits, spec_);
  benchmark_ids_ = spec_.benchmark->Prepare(
      {spec_.reasoner, spec_.weights, spec_.estimate, spec_.toolkit, spec_.notes});
}

void Study::RunBenchmark(const std::string& crew) {
  const BenchmarkKind& kind = BenchmarkNamed(spec_.study.benchmark.name);
  Log(fmt::format("scoring {} {}", Counted(std::ssize(benchmark_ids_), kind.noun), crew));
  BenchmarkPhase phase(spec_, benchmark_ids_);
  report_.parts.emplace_back(kind.name, run_(phase, spec_.edits, spec_.benchmark->AsksModel()));
  if (report_.stop || spec_.estimate) return;
  report_.scores = fmt::format("{}\nThe scores are in {}\n", spec_.benchmark->Write(),
                               Printable(spec_.edits.lexically_normal()));
}

void Study::Note(std::string note) {
  Log(note);
  report_.notes.push_back(note);
  report_.lacks.push_back(std::move(note));
}

bool Study::RunPart(std::string name, Phase& phase, const fs::path& folder, bool asks) {
  Log(name);
  const PhaseReport& done =
      report_.parts.emplace_back(std::move(name), run_(phase, folder, asks)).second;
  return !report_.stop &&
         std::ranges::count(done.items, ItemReport::State::kFailed, &ItemReport::state) == 0;
}

bool Study::CheckAnswers() {
  const bool needs_archives =
      spec_.stages.contains(kLinkStage) || spec_.Compiles() || spec_.Scores();
  try {
    if (score_ != nullptr && !report_.stop && needs_archives)
      cinebench::ResolveTasks(score_->answers, cinebench::FilmsOfArchives(spec_.archives));
  } catch (const Error& error) {
    report_.fault = fmt::format("The references do not fit the archives: {}", error.what());
  }
  return report_.GoesOn();
}

void Study::Analyse(std::vector<FoundFilm> films) {
  AssignIds(spec_.archives, films);
  MeasurePhase measuring(spec_, films);
  run_(measuring, spec_.archives, /*asks=*/false);
  if (!spec_.estimate && spec_.ReadsFilms()) {
    if (std::string warning = CheckRoomForArchives(spec_.archives, films); !warning.empty())
      Note(std::move(warning));
  }
  const auto analyse = [&](const JobSpec& spec) {
    AnalysisPhase phase(spec, films);
    return run_(phase, spec.archives, spec.AsksModels());
  };
  if (score_ == nullptr || !spec_.AsksModels() || !spec_.ReadsFilms()) {
    report_.films = analyse(spec_);
    CheckAnswers();
    return;
  }
  JobSpec unpaid = spec_;
  unpaid.reasoner.clear_servers();
  unpaid.stages.erase(std::string(kIndexStage));
  const PhaseReport linked = analyse(unpaid);
  report_.films = linked;
  if (!CheckAnswers()) return;
  for (size_t index = 0; index < films.size(); ++index) {
    films[index].archive_only = true;
    if (linked.items[index].state == ItemReport::State::kFailed)
      films[index].problem = linked.items[index].failures.front();
  }
  PhaseReport& told = report_.films.emplace(analyse(spec_));
  told.seconds += linked.seconds;
  for (const auto& [stage, count] : linked.units_run) told.units_run[stage] += count;
}

void Study::IndexCorpus() {
  if (!report_.GoesOn() || spec_.estimate || !spec_.stages.contains(kIndexStage)) return;
  CorpusIndexPhase phase(spec_.archives, spec_.toolkit);
  if (phase.IsNeeded()) RunPart("corpus index", phase, spec_.archives, /*asks=*/false);
}

bool Study::TellMemory(const MethodVariant& variant, const std::vector<FoundFilm>& films,
                       bool by_model) {
  JobSpec own = spec_;
  own.archives = VariantArchives(spec_.archives, variant);
  if (!by_model) own.reasoner.clear_servers();
  if (films.empty()) return true;
  if (by_model && !own.AsksModels()) {
    Note(
        fmt::format("a language model told the full method's memory, and this job has none tell "
                    "that of {}; unless an earlier run did, the two differ in that too",
                    variant.name));
  }
  const bool indexes = own.toolkit.has_text_embedding() && own.stages.contains(kIndexStage);
  if (!own.AsksModels() && !indexes) return true;
  AnalysisPhase phase(own, films);
  return RunPart(variant.name + (own.AsksModels() ? " narrative" : " index"), phase, own.archives,
                 own.AsksModels());
}

// A model tells a film again only if one told the full method's, so that they differ in one thing.
bool Study::DeriveMemory(const MethodVariant& variant) {
  const fs::path folder = VariantArchives(spec_.archives, variant);
  const OutputFolder lock(folder);
  DerivePhase phase(spec_.archives, variant);
  if (!RunPart(variant.name + " archives", phase, folder, /*asks=*/false)) return false;
  const bool would_be_told = spec_.estimate && spec_.AsksModels() && !spec_.films.empty();
  std::vector<FoundFilm> told;
  std::vector<FoundFilm> untold;
  int index = 0;
  for (const ItemReport& item : report_.parts.back().second.items) {
    FoundFilm& film = (phase.WasTold(index++) || would_be_told ? told : untold).emplace_back();
    film.entry.set_id(item.id);
    film.archive_only = true;
  }
  return TellMemory(variant, told, /*by_model=*/true) &&
         TellMemory(variant, untold, /*by_model=*/false);
}

void Study::Compile() {
  if (!spec_.study.variants.empty()) {
    CompileVariants();
    return;
  }
  EditPhase phase(spec_);
  report_.edits = run_(phase, spec_.edits, spec_.AsksModelTo(kPlanStage));
}

void Study::CompileVariants() {
  // Finished edits are never replaced, so none is made from a memory that lacks a film.
  std::vector<const MethodVariant*> ready;
  for (const MethodVariant& variant : spec_.study.variants) {
    if (!variant.HasOwnMemory() || DeriveMemory(variant)) {
      ready.push_back(&variant);
    } else if (report_.stop) {
      return;
    } else {
      Note(variant.name + " was left out, as its memory is not whole");
    }
  }
  const bool asks = spec_.AsksModelTo(kPlanStage);
  if (spec_.estimate && !asks) return;
  // Round by round, so that a budget which runs out leaves whole rounds.
  for (int repeat = 0; repeat < spec_.study.repeats; ++repeat) {
    for (const MethodVariant* variant : ready) {
      if (report_.stop) return;
      JobSpec own = spec_;
      own.archives = VariantArchives(spec_.archives, *variant);
      own.edits = spec_.edits / RunFolder(*variant, repeat);
      own.method = variant->method;
      own.repeat = repeat;
      if (!spec_.estimate) MakeFolders(own.edits);
      EditPhase phase(own);
      RunPart(RunFolder(*variant, repeat) + " edits", phase, own.edits, asks);
    }
  }
}

cinebench::Marks Study::MarkRun(const std::vector<cinebench::Task>& tasks,
                                const cinebench::KnownFilms& films, const fs::path& edits,
                                const std::string& name) {
  cinebench::Marks marks = cinebench::MarkEdits(tasks, films, edits);
  if (!spec_.reasoner.servers().contains(std::string(kJudgeAgent))) return marks;
  const fs::path& scores = score_->out;
  JudgePhase phase(spec_.reasoner, edits, scores, marks);
  RunPart(name, phase, scores, /*asks=*/true);
  return marks;
}

void Study::Score() {
  const ScoreRequest& score = *score_;
  const cinebench::KnownFilms films = cinebench::FilmsOfArchives(spec_.archives);
  const std::vector<cinebench::Task> tasks = cinebench::ResolveTasks(score.answers, films);
  cinebench::ReportSettings settings{static_cast<uint64_t>(score.seed), {}};
  const auto judge = spec_.reasoner.servers().find(std::string(kJudgeAgent));
  if (judge != spec_.reasoner.servers().end()) settings.judge = judge->second.model();

  std::vector<cinebench::VariantMarks> variants;
  for (const MethodVariant& variant : spec_.study.variants) {
    variants.push_back({variant.name,
                        variant.label,
                        {},
                        DollarsPaidFor(VariantArchives(spec_.archives, variant))});
    for (int repeat = 0; repeat < spec_.study.repeats; ++repeat) {
      const std::string run = RunFolder(variant, repeat);
      variants.back().runs.push_back(MarkRun(tasks, films, spec_.edits / run, run + " reviews"));
      if (report_.stop) return;
      cinebench::WriteScores(variants.back().runs.back(), settings, score.out / run);
    }
  }
  if (variants.empty()) {
    const cinebench::Marks marks =
        MarkRun(tasks, films, score.edits.empty() ? spec_.edits : score.edits, "reviews");
    if (report_.stop) return;
    report_.scores = cinebench::WriteScores(marks, settings, score.out);
  } else {
    report_.scores = cinebench::WriteComparison(variants, settings, score.out);
  }
  report_.scores +=
      fmt::format("\nThe scores are in {}\n", Printable(score.out.lexically_normal()));
}

}  // namespace cineloom
