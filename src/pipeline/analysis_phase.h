#pragma once

#include <map>
#include <set>
#include <vector>

#include "pipeline/archive_work.h"
#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

// Takes each film through probe, listen, watch and link, and hands it to ArchiveWork. The longest
// film is opened first, so that none is left for a few ranks at the end; and a new one only when
// the open ones have no unit to give, so that few are open at once and those finish first.
class AnalysisPhase : public Phase {
 public:
  // The films have their ids. `spec` must outlive this.
  AnalysisPhase(const JobSpec& spec, std::vector<FoundFilm> films);

  std::optional<Unit> Take() override;
  std::optional<Unit> TakeErrand() override;

 private:
  // Becomes a unit only when it is handed out, since a unit is a hundred times as large.
  struct Step {
    std::string_view stage;
    std::optional<Range> range;
  };

  struct OpenFilm {
    // Cheapest first; they are handed out from the back.
    std::vector<Step> waiting;
    // Waiting or running, of those before the link.
    size_t unfinished = 0;
    std::string fingerprint;
    std::vector<std::string> senses;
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
  Unit TakeStep(int index);

  const JobSpec& spec_;
  std::vector<FoundFilm> films_;
  // The films' indexes, longest first, and each film's place among them.
  std::vector<int> order_;
  std::vector<int> places_;
  int next_place_ = 0;
  std::map<int, OpenFilm> open_;
  // The places of the open films that have a step waiting.
  std::set<int> ready_;
  ArchiveWork archive_work_;
};

}  // namespace cineloom
