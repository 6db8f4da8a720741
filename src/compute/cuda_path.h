#pragma once

namespace cineloom {

// Whether this build can run a job's work on a GPU.
constexpr bool HasCudaPath() { return false; }

}  // namespace cineloom
