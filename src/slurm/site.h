#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// A site file: how jobs run on one cluster. docs/clusters.md describes its keys.

namespace cineloom {

// Those of one Slurm job. What is empty is left to Slurm.
struct SiteSettings {
  std::string account;
  std::string partition;
  std::string qos;
  std::string constraint;
  int nodes = 1;
  int ranks_per_node = 1;
  int cpus_per_rank = 1;
  // For the ranks. A model server's are added to them.
  int gpus_per_node = 0;
  std::string gpu_type;
  std::string memory;
  std::string memory_per_cpu;
  std::string time;
  std::optional<int> signal_seconds;
  int requeues = 10;
  std::vector<std::string> sbatch;

  std::vector<std::string> modules;
  std::string setup;
  std::string launcher = "mpirun";
  std::vector<std::string> launcher_options;
  std::optional<bool> ulfm;
  std::string mpi_compiler;

  bool operator==(const SiteSettings&) const = default;

  // How long before the time limit the ranks are stopped.
  int SignalSeconds() const;
  // Whether the launcher is that of the MPI which the program was built with.
  bool UsesBundledMpirun() const { return launcher == "mpirun" && mpi_compiler.empty(); }
};

struct SiteServer {
  int gpus = 1;
  // Shell words. If empty, llama-server serves `model`.
  std::string command;
  std::string model = "qwen3-vl-4b";
  int context = 16384;
  int parallel = 8;
  std::vector<std::string> options;
  // 0 takes a free one.
  int port = 0;
  int wait_seconds = 1800;
};

// Where some stages run: without a model server, and beside one.
struct SiteStep {
  std::vector<std::string> stages;
  SiteSettings plain;
  SiteSettings serving;
};

struct Site {
  // For messages.
  std::string name;
  SiteStep whole;
  // Every stage once, in order.
  std::vector<SiteStep> chain;
  std::optional<SiteServer> server;
  std::filesystem::path models;
};

// `given` is a file or the name of an embedded profile. If it is empty, the job file's key `site`
// is either of those or holds the site itself, and without that key the profile is `cpu`. Throws
// Error(kUsage).
Site ChooseSite(const std::string& given, const std::filesystem::path& job_file);

}  // namespace cineloom
