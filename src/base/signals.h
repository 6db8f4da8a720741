#pragma once

namespace cineloom {

// Makes SIGINT, SIGTERM and SIGUSR1 ask for a clean stop. A closed pipe or a file-size limit
// becomes an error of the write that meets it.
void CatchStopSignals();

bool StopSignalled();

}  // namespace cineloom
