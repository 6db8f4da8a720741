#pragma once

#include <functional>

namespace cineloom {

// Long work calls this often, with the share of itself that is done. It throws Error(kStopped) when
// the work should end.
using Checkpoint = std::function<void(double share)>;

}  // namespace cineloom
