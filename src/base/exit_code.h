#pragma once

namespace cineloom {

enum ExitCode : int {
  kExitDone = 0,
  kExitSomeFailed = 1,
  kExitBadUsage = 2,
  kExitStoppedEarly = 75,
};

}  // namespace cineloom
