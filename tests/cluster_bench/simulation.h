#pragma once

#include <vector>

namespace cineloom {

// Seconds of work for each second of film, as a real run's trace gives them.
struct UnitCosts {
  double probe = 0;
  double find_speech = 0;
  double hear = 0;
  double hearing_ranges = 0;
  double link = 0;
  // One for each range that was watched.
  std::vector<double> watch;
};

struct Simulated {
  double film_hours = 0;
  double hours = 0;
  double busy_share = 0;
  int units = 0;
};

// Drives the real AnalysisPhase over made-up films of mixed length, on a clock of its own. Rank 0
// hands out one unit at a time, and takes `handing_seconds` over each.
Simulated Simulate(int films, int ranks, const UnitCosts& costs, double handing_seconds);

}  // namespace cineloom
