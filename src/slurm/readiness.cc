#include "slurm/readiness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "base/files.h"
#include "base/progress.h"
#include "bench/benchmark.h"
#include "compute/gpu.h"
#include "inputs/faults.h"
#include "llm/config.h"
#include "llm/endpoint.h"
#include "memory/archive_corpus.h"
#include "pipeline/job_films.h"
#include "pipeline/study.h"
#include "pipeline/toolkit_check.h"
#include "slurm/embedded_files.h"
#include "slurm/job_script.h"
#include "slurm/subprocess.h"
#include "text/strings.h"
#include "weights/shelf.h"
#include "weights/wishes.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

void Warn(const std::string& text) { Log("warning: " + text); }

void CheckWritable(const fs::path& folder, Faults& faults) {
  fs::path nearest = fs::absolute(folder);
  while (!FileExists(nearest) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (IsFolder(nearest) && access(nearest.c_str(), W_OK | X_OK) == 0) return;
  faults.Add(fmt::format("cannot write to the folder {}: {}", Printable(folder),
                         SystemErrorText(IsFolder(nearest) ? errno : ENOTDIR)));
}

void CheckJobFilms(const JobSpec& spec) {
  if (spec.films.empty() &&
      (!IsFolder(spec.archives) || ArchiveCorpus(spec.archives).FilmIds().empty())) {
    throw Error(ErrorKind::kUsage,
                fmt::format("there are no archives in {}, and the job makes none",
                            Printable(spec.archives)));
  }
  const std::vector<FoundFilm> films = ListFilms(spec);
  std::vector<std::string> missing;
  for (const FoundFilm& film : films) {
    if (!film.archive_only && !FileExists(film.entry.path()))
      missing.push_back(Printable(film.entry.path()));
  }
  if (!missing.empty()) {
    Warn(fmt::format("cannot find {}, such as {}", Counted(std::ssize(missing), "film"),
                     missing.front()));
  }
  CheckAnswersEarly(spec, films);
}

void WarnOfServers(const SlurmJob& job) {
  if (AsksOwnServer(job.spec) && !job.site.server) {
    Warn(
        fmt::format("the job asks a model server on its nodes' own loopback, and {} has no "
                    "\"server\" to start there",
                    job.site.name));
  }
  std::set<std::string> seen;
  for (const auto& [agent, server] : job.spec.reasoner.servers()) {
    if (IsLoopback(server.url()) || server.replay() || !seen.insert(server.name()).second) continue;
    Log("the nodes must be able to reach " + ServerLabel(server));
    if (KeyVariable(server).empty() && !server.key_variables().empty())
      Warn(fmt::format("if {} needs a key, {}", ServerLabel(server), KeyAdvice(server)));
  }
  for (const JobStep& step : job.steps) {
    if (step.serves && step.settings.nodes > 1 && job.site.server && job.site.server->gpus > 0) {
      Warn(
          "the server runs on one node, but Slurm gives its GPUs to each; \"nodes: 1\" under "
          "\"server\" leaves none idle");
    }
  }
}

bool GivesRanksGpus(const JobStep& step) {
  const auto asks_gpus = [](const std::string& option) {
    return option.starts_with("--gpus") || option.starts_with("--gres=gpu");
  };
  return step.settings.gpus_per_node > 0 ||
         (!step.serves && std::ranges::any_of(step.settings.sbatch, asks_gpus));
}

bool DecodesFilms(const JobSpec& spec) {
  return !std::ranges::all_of(ListFilms(spec), &FoundFilm::archive_only);
}

RoleFilter RolesOfJob(const JobSpec& spec) {
  return [&spec, decodes = DecodesFilms(spec)](const std::string& name) {
    const ModelRole& role = RoleNamed(name);
    if (spec.benchmark) return spec.benchmark->UsesWeightsFor(name);
    if (decodes && role.analyses) return true;
    if (role.search && !spec.films.empty() && (decodes || spec.stages.contains(kIndexStage)))
      return true;
    return role.Plans() && !spec.instructions.empty() && spec.stages.contains(kPlanStage) &&
           (name != "entailment" || !spec.AsksModelTo(kPlanStage));
  };
}

// Empty unless llama-server is to serve a model of the manifest.
ToolkitRequest ServerWeights(const SlurmJob& job) {
  ToolkitRequest request{"fast", job.spec.weights.folders, {}};
  if (job.site.server && job.site.server->command.empty() &&
      std::ranges::any_of(job.steps, &JobStep::serves))
    request.models = {job.site.server->model};
  return request;
}

}  // namespace

void CheckSlurmJob(const SlurmJob& job) {
  Faults faults;
  if (!IsCudaBuild() && std::ranges::any_of(job.steps, GivesRanksGpus)) {
    faults.Add(
        fmt::format("{} gives the ranks GPUs, but this is a CPU build, so they would stand idle; "
                    "build with tools/setup --cuda, or remove "
                    "\"gpus_per_node\" and any GPUs from \"sbatch\", or use the profile "
                    "a100-server, whose GPUs are for a model server",
                    job.site.name));
  }
  const JobSpec& spec = job.spec;
  if (!spec.benchmark) faults.Try([&] { CheckJobFilms(spec); });
  if (!spec.films.empty()) CheckWritable(spec.archives, faults);
  if (spec.Compiles() || spec.benchmark) CheckWritable(spec.edits, faults);
  if (spec.study.score && spec.Scores()) CheckWritable(spec.study.score->out, faults);
  faults.RequireNone();
  WarnOfServers(job);
}

void RequirePrepared(const SlurmJob& job) {
  std::vector<Wish> wishes = WishesOf(job.spec.weights);
  std::erase_if(wishes, [needs = RolesOfJob(job.spec)](const Wish& wish) {
    return !needs(wish.role->name) || (!wish.required && (wish.if_present || wish.role->optional));
  });
  std::ranges::copy(WishesOf(ServerWeights(job)), std::back_inserter(wishes));
  const Shelf shelf(job.spec.weights.folders);
  std::vector<std::string> needed;
  std::vector<std::string> wanted;
  for (const Wish& wish : wishes) {
    const auto present = [&](const KnownModel* known) {
      return shelf.Find(*known).model.has_value();
    };
    if (std::ranges::none_of(wish.models, present))
      (wish.required ? needed : wanted).push_back(wish.role->name);
  }
  constexpr std::string_view kRemedy = "run `cineloom prepare` with the same arguments";
  Faults faults;
  if (!needed.empty())
    faults.Add(fmt::format("there are no weights for {}; {}", fmt::join(needed, ", "), kRemedy));
  if (std::ranges::any_of(job.steps, [](const JobStep& step) {
        return !step.settings.mpi_compiler.empty() && !FileExists(SiteMpiModule(step.settings));
      }))
    faults.Add(fmt::format("the MPI module is not built for {}; {}", job.site.name, kRemedy));
  faults.RequireNone();
  if (!wanted.empty()) {
    Warn(
        fmt::format("there are no weights for {}, and nodes that cannot fetch them will go on "
                    "without; {}",
                    fmt::join(wanted, ", "), kRemedy));
  }
}

std::vector<std::string> PrepareWeights(const SlurmJob& job, std::vector<std::string>& lacks) {
  std::vector<std::string> lines;
  for (const Toolkit& toolkit :
       {FetchToolkit(job.spec.weights, RolesOfJob(job.spec)), FetchToolkit(ServerWeights(job))}) {
    for (const Lack& lack : toolkit.lacks())
      lacks.push_back(fmt::format("no weights for {}: {}", lack.role(), lack.text()));
    for (const ModelRole& role : ModelRoles()) {
      const Model* model = ModelFor(toolkit, role.name);
      if (model == nullptr) continue;
      try {
        if (role.analyses) CheckModel(role.name, *model);
        lines.push_back(fmt::format("{:<17} {}", role.name, Printable(model->path())));
      } catch (const Error& error) {
        if (error.kind() == ErrorKind::kStopped) throw;
        lacks.push_back(fmt::format("no weights for {}: {}", role.name, error.what()));
      }
    }
  }
  return lines;
}

void PrepareSite(const SlurmJob& job) {
  const UnpackedFiles unpacked;
  Faults faults;
  for (const JobStep& step : job.steps) {
    const std::string stages = fmt::to_string(fmt::join(step.stages, ", "));
    const std::string script =
        ShellSettings(job, step) + std::string(EmbeddedFiles().at("slurm/prepare.sh"));
    const auto shell = RunProgram({"bash", "-c", script, "prepare", unpacked.folder()});
    if (!shell || !shell->succeeded)
      faults.Add(fmt::format("{} is not ready for {}, as said above", job.site.name, stages));

    std::vector<std::string> trial = SbatchOptions(job, step);
    trial.insert(trial.begin(), {"sbatch", "--test-only", "--wrap=true"});
    const auto slurm = RunProgram(trial);
    if (slurm && !slurm->succeeded) {
      faults.Add(fmt::format("sbatch would refuse the job for {}, as said above; check {}", stages,
                             job.site.name));
    }
  }
  faults.RequireNone();
}

}  // namespace cineloom
