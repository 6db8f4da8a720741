#include "cluster/world.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "base/error.h"
#include "base/exit_code.h"
#include "base/files.h"
#include "base/installation.h"
#include "cluster/mpi/module.h"
#include "cluster/rank_watch.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

class LoneWorld : public World {
 public:
  int rank() const override { return 0; }
  int size() const override { return 1; }
  void Send(int /*to*/, const std::string& /*bytes*/) override {
    throw std::logic_error("a lone rank has nobody to send to");
  }
  std::optional<Received> Receive() override { return std::nullopt; }
  void BeginSum(std::span<const int64_t> /*values*/) override {}
  bool FinishSum(std::span<int64_t> /*values*/) override { return true; }
};

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet.
const MpiModule& LoadModule(const Placement& placement) {
  if (placement.local_size == placement.size) {
    // Looking for networks takes Open MPI seconds, and one node needs none. Users' own settings
    // win.
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,sm", 0);
    setenv("UCX_MEM_EVENTS", "no", 0);
  }
  const char* chosen = secure_getenv("CINELOOM_MPI_MODULE");
  const fs::path path =
      chosen != nullptr ? fs::path(chosen) : InstalledFile("lib/libcineloom_mpi.so");
  // An installed Open MPI does not know where it lies, and under srun no launcher has told it.
  if (chosen == nullptr && IsFolder(InstalledFile("share/openmpi"))) {
    const fs::path prefix = InstalledFile("share").parent_path();
    for (const char* name : {"OPAL_PREFIX", "PMIX_PREFIX"}) setenv(name, prefix.c_str(), 1);
  }
  // MPI's own plug-ins look for its symbols in the global scope.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, kMpiModuleEntry);
  if (entry == nullptr) {
    throw Error(ErrorKind::kSystem,
                fmt::format("cannot load the MPI module, which must be built from this release: {}",
                            dlerror()));
  }
  return *reinterpret_cast<const MpiModule* (*)()>(entry)();
}
// NOLINTEND(concurrency-mt-unsafe)

class MpiWorld : public World {
 public:
  explicit MpiWorld(const Placement& placement)
      : mpi_(LoadModule(placement)), placement_(placement) {
    // On one node they start together. Others may load the program from a slow file server.
    watch_.Expect(
        std::chrono::seconds(placement.local_size == placement.size ? 20 + placement.size : 900),
        kExitStoppedEarly, "the other ranks have not come; run the same command to go on");
    const bool threaded = mpi_.start(&rank_, &size_);
    watch_.Relax();
    if (threaded && size_ == placement.size) return;
    mpi_.finish();
    if (!threaded) throw Error(ErrorKind::kUsage, "this MPI cannot be used beside threads");
    throw Error(ErrorKind::kUsage,
                fmt::format("the launcher started {} tasks, but MPI joined {}; start Cineloom with "
                            "--ranks, {} or `srun --mpi=pmix`",
                            placement.size, size_, Printable(OwnMpirun())));
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void Send(int to, const std::string& bytes) override {
    mpi_.send(to, bytes.data(), static_cast<int>(bytes.size()));
  }

  std::optional<Received> Receive() override {
    int from = 0;
    int count = 0;
    const char* bytes = mpi_.receive(&from, &count);
    if (bytes == nullptr) return std::nullopt;
    return Received{from, std::string(bytes, count)};
  }

  std::optional<int> TakeLost() override {
    const int rank = mpi_.lost();
    return rank < 0 ? std::nullopt : std::optional(rank);
  }

  void BeginSum(std::span<const int64_t> values) override {
    mpi_.begin_sum(values.data(), static_cast<int>(values.size()));
  }

  bool FinishSum(std::span<int64_t> values) override {
    const int64_t* sums = mpi_.finished_sum();
    if (sums != nullptr) std::copy_n(sums, values.size(), values.begin());
    return sums != nullptr;
  }

  void Leave(int exit_code) override {
    watch_.Expect(std::chrono::seconds(placement_.local_size == size_ ? 15 : 60), exit_code, "");
    mpi_.finish();
    watch_.Relax();
  }

  void Abort(int exit_code) override { mpi_.abort(exit_code); }

 private:
  const MpiModule& mpi_;
  Placement placement_;
  RankWatch watch_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace

std::unique_ptr<World> JoinWorld(const Placement& placement) {
  if (placement.size <= 1) return std::make_unique<LoneWorld>();
  return std::make_unique<MpiWorld>(placement);
}

}  // namespace cineloom
