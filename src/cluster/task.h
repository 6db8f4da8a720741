#pragma once

#include <filesystem>
#include <string>

#include "schema/unit.pb.h"

namespace cineloom {

// A unit, from when the scheduler gives it until it has its last outcome.
struct Task {
  Unit unit;
  // Of its film or instruction.
  std::string id;
  // Its fault note, which need not exist.
  std::filesystem::path note;
  // Of ranks that ran it, in this job.
  int deaths = 0;
  double share_done = 0;
  bool alone = false;
};

}  // namespace cineloom
