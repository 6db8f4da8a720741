#pragma once

#include <functional>
#include <string_view>

#include "base/checkpoint.h"
#include "llm/client.h"

namespace cineloom {

class Treasury;

// Runs `work` as a job of one unit in this process, so that it shows its progress, stops on a
// signal and can pay from `treasury`. Throws what it throws, and Error(kStopped) if it was stopped.
void RunLoneUnit(std::string_view doing,
                 const std::function<void(const Checkpoint&, const Purse&)>& work,
                 Treasury* treasury = nullptr);

}  // namespace cineloom
