#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/checkpoint.h"
#include "llm/client.h"

// What the pipeline needs of a benchmark that brings its own inputs. Rank 0 holds a Benchmark,
// which deals out each item's work and gathers the results; any rank does the work.

namespace cineloom {

class BenchmarkSettings;
class Reasoner;
class Toolkit;
struct ToolkitRequest;

// One unit.
struct BenchmarkWork {
  // All that another rank needs to know, in the benchmark's own encoding. Paths are absolute.
  std::string input;
  // It waits for a model server, and so runs as an errand. An estimate runs no other work.
  bool asks = false;
  // It starts no sooner than this after it was dealt.
  double wait_seconds = 0;
  // The benchmark's own number for it, which stays on rank 0.
  int tag = 0;
};

struct BenchmarkResult {
  std::string output;
  // Why there is no output; empty if there is.
  std::string failure;
};

// How one item ended. With any failure the job's exit code is 1.
struct ItemVerdict {
  std::string detail;
  // An earlier run did all its work.
  bool kept = false;
  std::vector<std::string> warnings;
  std::vector<std::string> failures;
};

struct BenchmarkSetup {
  // It has the checked server of the benchmark's agent, if the benchmark asks a model.
  const Reasoner& reasoner;
  const ToolkitRequest& weights;
  bool estimate;
  // To fill in: the weights that its units get, and what users should be told.
  Toolkit& toolkit;
  std::vector<std::string>& notes;
};

// Its methods are called in this order, from one thread. An estimate ends after Begin.
class Benchmark {
 public:
  virtual ~Benchmark() = default;

  // If not, no server is checked.
  virtual bool AsksModel() const = 0;

  // Whether its units may run the model of that role, which `prepare` then fetches.
  virtual bool UsesWeightsFor(std::string_view /*role*/) const { return false; }

  // Called once the output folder is held. Gives the items' ids. Throws Error(kUsage).
  virtual std::vector<std::string> Prepare(const BenchmarkSetup& setup) = 0;

  virtual std::vector<BenchmarkWork> Begin(int item) = 0;

  // Gives the work that follows from a result. Results come in any order.
  virtual std::vector<BenchmarkWork> Take(int item, const BenchmarkWork& work,
                                          const BenchmarkResult& result) = 0;

  // Called when the item has no work left.
  virtual ItemVerdict End(int item) = 0;

  // Writes the outputs, unless the job was stopped, and gives the scores for a terminal.
  virtual std::string Write() = 0;
};

// What a unit works with, on its rank.
struct Workbench {
  const std::string& item;
  const Reasoner& reasoner;
  const Toolkit& toolkit;
  // The folder for reply caches. Units that may run at once need a file each.
  std::filesystem::path replies;
  const Checkpoint& checkpoint;
  const Purse& purse;
  // Null, unless nothing may be sent; then it takes what would be spent.
  Usage* estimate;
};

// A flag of `cineloom score NAME`, and a key of a job file's `score`.
struct BenchmarkOption {
  std::string name;
  // Empty for a switch.
  std::string value_name;
  std::string help;
};

struct BenchmarkKind {
  std::string name;
  // What follows the name on a command line.
  std::string usage;
  // What an item is called, and which of kAgents asks the model.
  std::string noun;
  std::string agent;
  std::vector<BenchmarkOption> options;
  // The option that a command line may give as an operand; empty if there is none.
  std::string operand;

  // Reads and checks the inputs, and changes nothing. Throws Error(kUsage).
  std::unique_ptr<Benchmark> (*open)(const BenchmarkSettings& settings, bool has_model) = nullptr;
  // Turns a unit's input into its output. What it throws becomes the result's failure.
  std::string (*run)(const std::string& input, const Workbench& bench) = nullptr;
};

std::span<const BenchmarkKind> AllBenchmarks();

// Whatever its case and punctuation. Throws Error(kUsage) if there is none.
const BenchmarkKind& BenchmarkNamed(std::string_view name);

}  // namespace cineloom
