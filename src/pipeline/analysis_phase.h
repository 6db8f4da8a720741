#pragma once

#include <map>
#include <vector>

#include "pipeline/archive_work.h"
#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

// Takes each film through probe, listen, watch and link, and hands it to ArchiveWork. A new film is
// opened only when the open ones have no unit to give, so few are open at once and those finish
// first.
class AnalysisPhase : public Phase {
 public:
  // The films have their ids. `spec` must outlive this.
  AnalysisPhase(const JobSpec& spec, std::vector<FoundFilm> films);

  std::optional<Unit> Take() override;
  std::optional<Unit> TakeErrand() override;

 private:
  struct OpenFilm {
    // Cheapest first; they are handed out from the back.
    std::vector<Unit> waiting;
    // Waiting or running, of those before the link.
    size_t unfinished = 0;
    Unit link;
    // A stage that the film needs and the job leaves out.
    std::string_view left_out;
  };

  double ShareOf(const Unit& unit) const override;
  void Continue(const Unit& unit, const Outcome& outcome) override;
  void Release(const Unit& unit, const Outcome& outcome) override;
  void Conclude(int index);
  void Open(int index, const Probed& probed);
  void LinkOrEnd(int index);
  FilmUnit UnitFor(int index) const;

  const JobSpec& spec_;
  std::vector<FoundFilm> films_;
  int next_ = 0;
  std::map<int, OpenFilm> open_;
  ArchiveWork archive_work_;
};

}  // namespace cineloom
