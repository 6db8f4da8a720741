#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cluster/placement.h"

namespace cineloom {

// The ranks of a job, and messages between them. Use it from one thread.
class World {
 public:
  struct Received {
    int from = 0;
    std::string bytes;
  };

  virtual ~World() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Neither waits. Messages from one rank to another arrive in order.
  virtual void Send(int to, const std::string& bytes) = 0;
  virtual std::optional<Received> Receive() = 0;
};

// Starts MPI if there is more than one rank; the result ends it. Call it before any other thread
// starts.
std::unique_ptr<World> JoinWorld(const Placement& placement);

}  // namespace cineloom
