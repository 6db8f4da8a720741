#include "slurm/site.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/files.h"
#include "inputs/frozen_job.h"
#include "inputs/known_keys.h"
#include "inputs/paths.h"
#include "inputs/yaml_input.h"
#include "schema/stages.h"
#include "slurm/embedded_files.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"
#include "weights/manifest.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Type = InputNode::Type;

constexpr std::string_view kProfileFolder = "slurm/sites";

constexpr auto kSettingKeys =
    std::to_array<std::string_view>({"account",          "partition",      "qos",
                                     "constraint",       "nodes",          "ranks_per_node",
                                     "cpus_per_rank",    "gpus_per_node",  "gpu_type",
                                     "memory",           "memory_per_cpu", "time",
                                     "signal_seconds",   "requeues",       "sbatch",
                                     "modules",          "setup",          "launcher",
                                     "launcher_options", "ulfm",           "mpi_compiler"});

// Slurm's forms are M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Nothing if `text` is none of them.
std::optional<int64_t> LimitInSeconds(std::string_view text) {
  const bool has_days = text.find('-') != std::string_view::npos;
  const std::string_view days = has_days ? TakeField(text, '-') : "0";
  const std::vector<std::string_view> parts = Split(text, ':');
  if (!IsAllDigits(days) || parts.size() > 3 || !std::ranges::all_of(parts, IsAllDigits))
    return std::nullopt;
  int64_t seconds = int64_t{86400} * DigitsValue(days);
  int64_t unit = has_days || parts.size() == 3 ? 3600 : 60;
  for (const std::string_view part : parts)
    seconds += std::exchange(unit, unit / 60) * DigitsValue(part);
  return seconds;
}

// One map of a site. Each Read method leaves its value alone if the key is absent.
class SiteMap {
 public:
  // It may have `own_keys` and those of the settings. Paths are relative to `path`.
  SiteMap(const TextFile& file, fs::path path, const InputNode& map, std::string_view example,
          std::vector<std::string_view> own_keys)
      : file_(file), path_(std::move(path)), map_(map), fields_(file, map) {
    if (map.type != Type::kMap)
      file.Fail(map.line, fmt::format("expected keys and values, such as \"{}\"", example));
    own_keys.insert(own_keys.end(), kSettingKeys.begin(), kSettingKeys.end());
    RequireKnownKeys(file, map, own_keys);
  }

  const InputNode* Find(std::string_view key) const { return fields_.Find({FieldKey(key)}); }

  [[noreturn]] void Fail(std::string_view key, std::string_view cause) const {
    file_.Fail(Find(key) != nullptr ? Find(key)->line : map_.line, cause);
  }

  // A key without a value takes back what an outer map gave.
  void Read(std::string_view key, std::string& value) const {
    if (Names(key)) value = fields_.Text({FieldKey(key)});
  }

  void Read(std::string_view key, std::vector<std::string>& values,
            std::string_view separators = " \n") const {
    if (Names(key)) values = fields_.List({FieldKey(key)}, separators);
  }

  void Read(std::string_view key, int& value, int least, int most) const {
    if (Find(key) == nullptr) return;
    const std::string text = fields_.Text({FieldKey(key)});
    value = IsAllDigits(text) ? DigitsValue(text) : -1;
    if (value < least || value > most)
      MustBe(key, fmt::format("a whole number from {} to {}", least, most));
  }

  void ReadPath(std::string_view key, fs::path& value) const {
    if (Find(key) != nullptr) value = ResolveWrittenPath(path_, fields_.Text({FieldKey(key)}));
  }

  SiteSettings Over(SiteSettings settings) const {
    ReadResources(settings);
    ReadTimes(settings);
    ReadShell(settings);
    return settings;
  }

 private:
  bool Names(std::string_view key) const {
    return std::ranges::any_of(map_.children, [&](const InputNode& field) {
      return FieldKey(field.key) == FieldKey(key);
    });
  }

  [[noreturn]] void MustBe(std::string_view key, std::string_view form) const {
    Fail(key, fmt::format("\"{}\" must be {}, not {}", key, form, QuoteValue(Find(key)->text)));
  }

  void ReadWord(std::string_view key, std::string& value) const {
    Read(key, value);
    if (value.find_first_of(" \t\n") != std::string::npos) MustBe(key, "one word");
  }

  void ReadMemory(std::string_view key, std::string& value, std::string& rival) const {
    Read(key, value);
    if (Find(key) == nullptr) return;
    const std::string written = AsciiLower(value);
    std::string_view rest = written;
    const std::string_view amount = TakeDigits(rest);
    TakeAnyOf(rest, " ");
    const std::string_view unit = TakeAnyOf(rest, "kmgt");
    if (!unit.empty() && !TakePrefix(rest, "ib")) TakePrefix(rest, "b");
    if (amount.empty() || unit.size() > 1 || !rest.empty())
      MustBe(key, "a size such as 4G or 500M");
    value =
        fmt::format("{}{}", amount, unit.empty() ? 'M' : static_cast<char>(unit[0] - 'a' + 'A'));
    rival.clear();  // Slurm takes only one of the two.
  }

  void ReadProgram(std::string_view key, std::string& value) const {
    if (Find(key) == nullptr) return;
    Read(key, value);
    if (value.find('/') != std::string::npos) {
      value = ResolveWrittenPath(path_, value);
    } else if (value.find(' ') != std::string::npos) {
      MustBe(key, "a program, without options");
    }
  }

  void ReadResources(SiteSettings& settings) const {
    ReadWord("account", settings.account);
    ReadWord("partition", settings.partition);
    ReadWord("qos", settings.qos);
    ReadWord("constraint", settings.constraint);
    ReadWord("gpu_type", settings.gpu_type);
    Read("nodes", settings.nodes, 1, 65536);
    Read("ranks_per_node", settings.ranks_per_node, 1, 1024);
    Read("cpus_per_rank", settings.cpus_per_rank, 1, 1024);
    Read("gpus_per_node", settings.gpus_per_node, 0, 64);
    if (Find("memory") != nullptr && Find("memory_per_cpu") != nullptr)
      Fail("memory", R"(give either "memory" or "memory_per_cpu")");
    ReadMemory("memory", settings.memory, settings.memory_per_cpu);
    ReadMemory("memory_per_cpu", settings.memory_per_cpu, settings.memory);
    Read("sbatch", settings.sbatch);
    for (const std::string& option : settings.sbatch) {
      if (option.starts_with("--") && option.find(' ') >= option.find('=')) continue;
      Fail("sbatch",
           "write sbatch's options as --name or --name=value, not as " + QuoteValue(option));
    }
  }

  void ReadTimes(SiteSettings& settings) const {
    Read("time", settings.time);
    const std::optional<int64_t> limit = LimitInSeconds(settings.time);
    if (!settings.time.empty() && limit.value_or(0) == 0)
      MustBe("time", "minutes, hours:minutes:seconds or days-hours, such as 12:00:00");
    if (Find("signal_seconds") != nullptr)
      Read("signal_seconds", settings.signal_seconds.emplace(), 10, 65535);
    if (limit && settings.signal_seconds.value_or(0) >= *limit) {
      Fail("signal_seconds", fmt::format("\"signal_seconds\" leaves nothing of the time {}, which "
                                         "is {} seconds",
                                         settings.time, *limit));
    }
    Read("requeues", settings.requeues, 0, 1000);
  }

  void ReadShell(SiteSettings& settings) const {
    Read("modules", settings.modules, ", \n");
    if (Names("setup")) settings.setup = fmt::to_string(fmt::join(fields_.List({"setup"}), "\n"));
    ReadProgram("launcher", settings.launcher);
    ReadProgram("mpi_compiler", settings.mpi_compiler);
    Read("launcher_options", settings.launcher_options);
    if (Find("ulfm") != nullptr) settings.ulfm = fields_.Flag({"ulfm"});
    if (settings.ulfm.value_or(false) && fs::path(settings.launcher).filename() == "srun")
      Fail("ulfm", R"(only Open MPI's mpirun offers ULFM; with srun, write "ulfm: false")");
  }

  const TextFile& file_;
  fs::path path_;
  const InputNode& map_;
  InputFields fields_;
};

SiteServer ReadSiteServer(const SiteMap& map) {
  SiteServer server;
  map.Read("gpus", server.gpus, 0, 64);
  map.Read("command", server.command);
  // It may be written over several lines, with or without a shell's backslashes.
  for (size_t at = 0; (at = server.command.find("\\\n")) != std::string::npos;)
    server.command.erase(at, 1);
  std::ranges::replace(server.command, '\n', ' ');
  for (const std::string_view key : {"model", "context", "parallel"}) {
    if (!server.command.empty() && map.Find(key) != nullptr)
      map.Fail(key, fmt::format(R"("{}" is for llama-server, and "command" takes its place)", key));
  }
  if (map.Find("model") != nullptr) map.Read("model", server.model);
  try {
    const KnownModel& known = ModelNamed(server.model);
    if (known.role != "chat") throw Error(ErrorKind::kUsage, known.name() + " is no chat model");
    server.model = known.name();
  } catch (const Error& error) {
    map.Fail("model", fmt::format("{}; for a model of your own, give a \"command\"", error.what()));
  }
  map.Read("context", server.context, 256, 1 << 20);
  map.Read("parallel", server.parallel, 1, 256);
  map.Read("options", server.options);
  map.Read("port", server.port, 1024, 65535);
  map.Read("wait_seconds", server.wait_seconds, 1, 86400);
  return server;
}

// `done` stages belong to the steps before this one.
std::vector<std::string> ReadStepStages(const SiteMap& map, size_t done) {
  std::vector<std::string> stages;
  map.Read("stages", stages, ",; \n");
  if (stages.empty()) map.Fail("stages", R"(each step of "chain" needs "stages")");
  for (std::string& stage : stages) {
    stage = AsciiLower(stage);
    if (std::ranges::count(kStages, stage) == 0) {
      map.Fail("stages", fmt::format("there is no stage {}; did you mean \"{}\"?",
                                     QuoteValue(stage), NearestName(stage, kStages)));
    }
    if (done == kStages.size() || stage != kStages[done++]) {
      map.Fail("stages",
               fmt::format("\"{}\" is out of place; the chain must name, in this order, {}", stage,
                           fmt::join(kStages, ", ")));
    }
  }
  return stages;
}

// Keeps the server's partition for the stages that may ask it.
std::vector<SiteStep> ChainAroundServer(const SiteStep& whole) {
  std::vector<SiteStep> chain;
  for (const std::string_view stage : kStages) {
    if (chain.empty() || stage == kDescribeStage || stage == kRenderStage || stage == kScoreStage)
      chain.push_back({{}, whole.plain, whole.serving});
    chain.back().stages.emplace_back(stage);
  }
  return chain;
}

Site ReadSite(const TextFile& file, const fs::path& path, const InputNode& root) {
  const SiteMap top(file, path, root, "partition: cpu", {"models", "server", "chain"});
  Site site;
  site.name = file.name();
  top.ReadPath("models", site.models);
  std::optional<SiteMap> server;
  if (const InputNode* field = top.Find("server")) {
    server.emplace(file, path, *field, "gpus: 1",
                   std::vector<std::string_view>{"gpus", "command", "model", "context", "parallel",
                                                 "options", "port", "wait_seconds"});
    site.server = ReadSiteServer(*server);
  }
  const auto make_step = [&](std::vector<std::string> stages, const SiteSettings& settings) {
    return SiteStep{std::move(stages), settings, server ? server->Over(settings) : settings};
  };
  site.whole = make_step({kStages.begin(), kStages.end()}, top.Over({}));

  const InputNode* chain = top.Find("chain");
  if (chain == nullptr) {
    const bool apart = site.whole.serving.partition != site.whole.plain.partition;
    site.chain = apart ? ChainAroundServer(site.whole) : std::vector{site.whole};
    return site;
  }
  if (chain->type != Type::kList)
    top.Fail("chain", R"("chain" is a list of steps; start each with "- stages:")");
  size_t done = 0;
  for (const InputNode& item : chain->children) {
    const SiteMap step(file, path, item, "stages: render, score", {"stages"});
    site.chain.push_back(make_step(ReadStepStages(step, done), step.Over(site.whole.plain)));
    done += site.chain.back().stages.size();
  }
  if (done < kStages.size())
    top.Fail("chain", fmt::format("no step of the chain has the stage \"{}\"", kStages[done]));
  return site;
}

Site ReadSiteFile(const fs::path& path) {
  const TextFile file(path, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  return ReadSite(file, path, ParseYamlInput(file));
}

// Nothing if there is neither that file nor such a profile.
std::optional<Site> FindSite(const fs::path& path, const std::string& written) {
  if (FileExists(path) && !IsFolder(path)) return ReadSiteFile(path);
  const std::string profile = fmt::format("{}/{}.yaml", kProfileFolder, AsciiLower(written));
  if (!EmbeddedFiles().contains(profile)) return std::nullopt;
  Site site = ReadSiteFile(UnpackedFiles().folder() / profile);
  site.name = "the profile " + AsciiLower(written);
  return site;
}

std::string NoSuchSite(const std::string& written) {
  std::vector<std::string> names;
  for (const auto& [path, text] : EmbeddedFiles()) {
    if (path.starts_with(kProfileFolder)) names.push_back(fs::path(path).stem());
  }
  return fmt::format("there is no site file {}, and the built-in profiles are {}",
                     Printable(written), fmt::join(names, ", "));
}

}  // namespace

int SiteSettings::SignalSeconds() const {
  constexpr int64_t kUsual = 300;
  const int64_t quarter = LimitInSeconds(time).value_or(4 * kUsual) / 4;
  return signal_seconds.value_or(static_cast<int>(std::clamp<int64_t>(quarter, 15, kUsual)));
}

Site ChooseSite(const std::string& given, const fs::path& job_file) {
  if (!given.empty()) {
    if (std::optional<Site> site = FindSite(given, given)) return *site;
    throw Error(ErrorKind::kUsage, NoSuchSite(given));
  }
  const TextFile file(job_file, ErrorKind::kUsage);
  const InputNode root = ParseYamlInput(file);
  const InputNode* field = InputFields(file, root).Find({"site"});
  const fs::path origin = JobOrigin(job_file);
  if (field != nullptr && field->type != Type::kScalar) return ReadSite(file, origin, *field);
  const std::string written = field != nullptr ? field->text : "cpu";
  const fs::path path = field != nullptr ? ResolveWrittenPath(origin, written) : fs::path();
  if (std::optional<Site> site = FindSite(path, written)) return *site;
  file.Fail(field != nullptr ? field->line : 0, NoSuchSite(written));
}

}  // namespace cineloom
