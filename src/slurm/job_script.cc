#include "slurm/job_script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/installation.h"
#include "slurm/embedded_files.h"
#include "text/shell_word.h"
#include "text/strings.h"
#include "weights/cache.h"
#include "weights/shelf.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path InCineloomHome(const fs::path& name) {
  if (ModelCache().empty())
    throw Error(ErrorKind::kUsage, "there is no home folder; set CINELOOM_HOME");
  return fs::absolute(ModelCache()).parent_path() / name;
}

std::string ShellWords(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(std::views::transform(words, ShellWord), " "));
}

std::string Doubled(std::string_view text, char special) {
  std::string doubled;
  for (const char c : text) doubled.append(c == special ? 2 : 1, c);
  return doubled;
}

std::string LogPattern(const std::string& folder) {
  // One backslash anywhere makes Slurm take the whole pattern literally.
  if (folder.find('\\') != std::string::npos) return Doubled(folder, '\\') + "/slurm.log";
  return Doubled(folder, '%') + "/slurm-%j.log";
}

// sbatch has its own rules of quoting, and no way to write a line break.
std::string Directive(const std::string& option) {
  if (option.find_first_of("\n\r") != std::string::npos) return "";
  if (ShellWord(option) == option) return "#SBATCH " + option + "\n";
  std::string escaped;
  for (const char c : option)
    escaped += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return "#SBATCH \"" + escaped + "\"\n";
}

std::vector<std::string> LlamaCommand(const SiteServer& server, const ToolkitRequest& weights) {
  const KnownModel& known = ModelNamed(server.model);
  const Shelf shelf(weights.folders);
  const std::optional<Model> found = shelf.Find(known).model;
  // A script may be shown before its weights are fetched.
  const auto expected = [&](const WeightFile& file) {
    return (shelf.Destination() / file.name).native();
  };
  std::vector<std::string> words{
      "llama-server", "--jinja",
      "--alias",      known.name(),
      "--model",      found ? found->path() : expected(known.files.front()),
      "--mmproj",     found ? found->companion_path() : expected(known.files.back()),
      "--parallel",   std::to_string(server.parallel),
      "--ctx-size",   std::to_string(server.context * server.parallel)};
  if (server.gpus > 0) words.insert(words.end(), {"--n-gpu-layers", "999"});
  return words;
}

std::string ServerCommand(const SiteServer& server, const ToolkitRequest& weights) {
  const std::string command =
      server.command.empty() ? ShellWords(LlamaCommand(server, weights)) : server.command;
  return server.options.empty() ? command : command + " " + ShellWords(server.options);
}

std::vector<std::string> RunArguments(const SlurmJob& job, const JobStep& step,
                                      const SubmittedFiles& files) {
  std::vector<std::string> words{
      "run", files.frozen_job.empty() ? fs::absolute(job.file) : files.frozen_job,
      fmt::format("--stages={}", fmt::join(step.stages, ","))};
  words.insert(words.end(), job.options.begin(), job.options.end());
  if (step.settings.gpus_per_node > 0) words.emplace_back("--device=cuda");
  return words;
}

class ShellVariables {
 public:
  void Set(std::string_view name, const std::string& value) {
    text_ += fmt::format("{}={}\n", name, ShellWord(value));
  }
  void SetList(std::string_view name, const std::vector<std::string>& values) {
    text_ += fmt::format("{}=({})\n", name, ShellWords(values));
  }
  void SetNumber(std::string_view name, int value) { Set(name, std::to_string(value)); }
  void SetFlag(std::string_view name, bool value) { Set(name, value ? "true" : "false"); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace

fs::path SiteMpiModule(const SiteSettings& settings) {
  if (settings.mpi_compiler.empty()) return {};
  KeyBuilder key;
  for (const std::string_view source :
       {"src/cluster/mpi/module.cc", "src/cluster/mpi/module.h", "slurm/build-mpi-module.sh"})
    key.Add(EmbeddedFiles().at(source));
  key.Add(settings.mpi_compiler).Add(ShellWords(settings.modules)).Add(settings.setup);
  return InCineloomHome("mpi") / (key.Finish().substr(0, 12) + ".so");
}

std::vector<std::string> SbatchOptions(const SlurmJob& job, const JobStep& step,
                                       const SubmittedFiles& files) {
  const SiteSettings& site = step.settings;
  std::vector<std::string> options;
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) options.push_back(fmt::format("--{}={}", name, value));
  };
  const std::string part =
      job.steps.size() > 1 ? fmt::format("-{}", &step - job.steps.data() + 1) : "";
  add("job-name", "cineloom-" + Printable(job.file.stem()) + part);
  add("account", site.account);
  add("partition", site.partition);
  add("qos", site.qos);
  add("constraint", site.constraint);
  add("nodes", std::to_string(site.nodes));
  add("ntasks-per-node", std::to_string(site.ranks_per_node));
  add("cpus-per-task", std::to_string(site.cpus_per_rank));
  // By the node: a GPU that is bound to one task is hidden from the others.
  const int gpus =
      site.gpus_per_node + (step.serves && job.site.server ? job.site.server->gpus : 0);
  if (gpus > 0)
    add("gres", fmt::format("gpu:{}{}{}", site.gpu_type, site.gpu_type.empty() ? "" : ":", gpus));
  add("mem", site.memory);
  add("mem-per-cpu", site.memory_per_cpu);
  add("time", site.time);
  add("signal", fmt::format("B:USR1@{}", site.SignalSeconds()));
  // Slurm fails a job without a word if the log's folder is missing, and only submitting makes it.
  add("output", files.frozen_job.empty() ? "slurm-%j.log" : LogPattern(MainOutput(job.spec)));
  options.insert(options.end(), {"--open-mode=append", "--requeue", "--export=ALL"});
  options.insert(options.end(), site.sbatch.begin(), site.sbatch.end());
  return options;
}

std::string ShellSettings(const SlurmJob& job, const JobStep& step, const SubmittedFiles& files) {
  const SiteSettings& site = step.settings;
  ShellVariables shell;
  shell.Set("program", fs::read_symlink("/proc/self/exe"));
  shell.SetList("arguments", RunArguments(job, step, files));
  shell.Set("threads", job.threads);
  shell.Set("output", step.output);
  shell.Set("logs", MainOutput(job.spec));
  shell.SetFlag("last_step", &step == &job.steps.back());
  shell.Set("failure_mark", files.failure_mark);
  shell.SetNumber("requeues", site.requeues);
  shell.SetNumber("stop_seconds", site.SignalSeconds() * 3 / 4);
  shell.SetList("modules", site.modules);
  shell.Set("setup", site.setup);
  shell.Set("launcher", site.UsesBundledMpirun() ? OwnMpirun().native() : site.launcher);
  shell.SetList("launcher_options", site.launcher_options);
  shell.SetFlag("ulfm", site.ulfm.value_or(site.UsesBundledMpirun()));
  shell.Set("mpi_compiler", site.mpi_compiler);
  shell.Set("mpi_module", SiteMpiModule(site));
  shell.SetNumber("rank_gpus", site.gpus_per_node);
  const SiteServer* server = step.serves && job.site.server ? &*job.site.server : nullptr;
  shell.Set("server_command", server != nullptr ? ServerCommand(*server, job.spec.weights) : "");
  if (server != nullptr) {
    // Named after the environment that `prepare` installs if the site has no llama-server.
    shell.Set("server_folder",
              InCineloomHome(server->gpus > 0 ? "servers/llama-cuda" : "servers/llama"));
    shell.SetNumber("server_port", server->port);
    shell.SetNumber("server_wait_seconds", server->wait_seconds);
  }
  const std::string_view functions = EmbeddedFiles().at("slurm/job.sh");
  return shell.text() + std::string(functions.substr(functions.find("\n\n") + 1));
}

std::string BatchScript(const SlurmJob& job, const JobStep& step, const SubmittedFiles& files) {
  const std::string name = fmt::format("slurm/{}.sbatch", step.kind);
  std::string script = fmt::format("#!/bin/bash\n# {}, filled in for {} and {}.\n", name,
                                   Printable(job.file), job.site.name);
  for (const std::string& option : SbatchOptions(job, step, files)) script += Directive(option);
  for (const std::string_view line : Split(Trim(EmbeddedFiles().at(name)), '\n')) {
    if (line.starts_with("eval ")) {
      script += ShellSettings(job, step, files);
    } else if (!line.starts_with('#')) {
      script.append(line).append("\n");
    }
  }
  return script;
}

}  // namespace cineloom
