#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cluster/placement.h"

namespace cineloom {

// The ranks of a job, and messages between them. Use it from one thread. No call waits.
class World {
 public:
  struct Received {
    int from = 0;
    std::string bytes;
  };

  virtual ~World() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Messages from one rank to another arrive in order.
  virtual void Send(int to, const std::string& bytes) = 0;
  virtual std::optional<Received> Receive() = 0;

  // A rank that Receive has found dead, once each.
  virtual std::optional<int> TakeLost() { return std::nullopt; }

  // An all-reduce, which every rank must begin. FinishSum is false until it has set `values`, and
  // for ever if a rank dies.
  virtual void BeginSum(std::span<const int64_t> values) = 0;
  virtual bool FinishSum(std::span<int64_t> values) = 0;

  // Ends MPI. Should that wait in vain for another rank, the process ends with `exit_code`.
  virtual void Leave(int /*exit_code*/) {}

  // Ends every rank at once: for when one is frozen, and would never leave.
  virtual void Abort(int /*exit_code*/) {}
};

// Starts MPI if there is more than one rank. Call it before any other thread starts. The process
// then ends with kExitStoppedEarly if its launcher dies.
std::unique_ptr<World> JoinWorld(const Placement& placement);

}  // namespace cineloom
