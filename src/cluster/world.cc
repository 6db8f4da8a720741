#include "cluster/world.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "base/error.h"
#include "cluster/mpi/module.h"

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
  const fs::path path = chosen != nullptr
                            ? fs::path(chosen)
                            : fs::read_symlink("/proc/self/exe").parent_path().parent_path() /
                                  "lib/libcineloom_mpi.so";
  // MPI's own plug-ins look for its symbols in the global scope.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, kMpiModuleEntry);
  if (entry == nullptr) {
    throw Error(ErrorKind::kSystem, fmt::format("cannot load the MPI module: {}", dlerror()));
  }
  return *reinterpret_cast<const MpiModule* (*)()>(entry)();
}
// NOLINTEND(concurrency-mt-unsafe)

class MpiWorld : public World {
 public:
  explicit MpiWorld(const Placement& placement) : mpi_(LoadModule(placement)) {
    const bool threaded = mpi_.start(&rank_, &size_);
    if (threaded && size_ == placement.size) return;
    mpi_.finish();
    if (!threaded) throw Error(ErrorKind::kUsage, "this MPI cannot be used beside threads");
    throw Error(ErrorKind::kUsage,
                fmt::format("the launcher started {} tasks, but MPI joined {}; start Cineloom with "
                            "`tools/env mpirun` or `srun --mpi=pmix`",
                            placement.size, size_));
  }
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;
  ~MpiWorld() override {
    // After a fault the other ranks would never come to finish; the launcher ends them instead.
    if (std::uncaught_exceptions() == 0) mpi_.finish();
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

 private:
  const MpiModule& mpi_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace

std::unique_ptr<World> JoinWorld(const Placement& placement) {
  if (placement.size <= 1) return std::make_unique<LoneWorld>();
  return std::make_unique<MpiWorld>(placement);
}

}  // namespace cineloom
