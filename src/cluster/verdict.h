#pragma once

#include <optional>

// How rank 0's exit code reaches the process that started mpirun, whose own cannot be trusted
// under ULFM.

namespace cineloom {

class VerdictBox {
 public:
  // Puts its address into the environment, so no other thread may run.
  VerdictBox();
  VerdictBox(const VerdictBox&) = delete;
  VerdictBox& operator=(const VerdictBox&) = delete;
  ~VerdictBox();

  std::optional<int> Read() const;

 private:
  int socket_;
};

// Does nothing if the environment names no box.
void PostVerdict(int exit_code);

}  // namespace cineloom
