#pragma once

#include <map>
#include <vector>

#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

// Takes each film through probe, watch and link. A new film is opened only when the open ones have
// no unit to give, so few are open at once and those finish first.
class AnalysisPhase : public Phase {
 public:
  // The films have their ids. `spec` must outlive this.
  AnalysisPhase(const JobSpec& spec, std::vector<FoundFilm> films);

  std::optional<Unit> Take() override;

 private:
  struct OpenFilm {
    std::string fingerprint;
    // Cheapest first; they are handed out from the back.
    std::vector<Range> waiting;
    size_t unwatched = 0;
    bool linking = false;
  };

  double ShareOf(const Unit& unit) const override;
  void Continue(const Unit& unit, const Outcome& outcome) override;
  void Open(int index, const Probed& probed);
  void EndIfStagesAreDone(int index);
  FilmUnit UnitFor(int index, const std::string& fingerprint) const;

  const JobSpec& spec_;
  std::vector<FoundFilm> films_;
  int next_ = 0;
  std::map<int, OpenFilm> open_;
};

}  // namespace cineloom
