#pragma once

#include <vector>

#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

Outcome RunMeasure(const FilmUnit& unit);

// Reads the length of each film that has no archive from its header, so that the longest can go
// first and the disk can be checked. A film that crashes or hangs even this gets its `problem`.
class MeasurePhase : public Phase {
 public:
  // The films have their ids, and must outlive this.
  MeasurePhase(const JobSpec& spec, std::vector<FoundFilm>& films);

  std::optional<Unit> Take() override;

 private:
  double ShareOf(const Unit& /*unit*/) const override { return 1; }
  void Continue(const Unit& unit, const Outcome& outcome) override;
  void Release(const Unit& unit, const Outcome& outcome) override;

  const JobSpec& spec_;
  std::vector<FoundFilm>& films_;
  int next_ = 0;
};

}  // namespace cineloom
