#pragma once

#include <vector>

#include "cli/command_line.h"
#include "schema/job.pb.h"

namespace cineloom {

// --audio-lang, --subtitle-lang and --subtitle-offset.
std::vector<Option> TrackOptions();

// Those that are given outrank `written`, which a job file holds.
TrackChoices ReadTrackOptions(const CommandLine& line, TrackChoices written);

}  // namespace cineloom
