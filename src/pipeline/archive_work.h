#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "schema/unit.pb.h"

namespace cineloom {

struct JobSpec;

// Schedules what follows a film's link: describe and narrate, or their estimate, and then index.
// Films that came first are served first, so that a budget finishes some rather than starts all.
class ArchiveWork {
 public:
  // `spec` must outlive this.
  explicit ArchiveWork(const JobSpec& spec);

  // `linked` is what this job's link or probe said of the archive, if either ran. False if there is
  // nothing to do.
  bool Begin(int item, const std::string& film_id, const std::optional<Archived>& linked);

  // Takes the outcome of one of its units. False if that was the film's last.
  bool Continue(const Unit& unit, const Outcome& outcome);

  // Ends the film's work, and gives the last that was said of its archive.
  std::optional<Archived> Close(int item);

  std::optional<Unit> Take();
  std::optional<Unit> TakeErrand();

  // For every errand that ends, in whatever way.
  void Release(const Unit& errand, const Outcome& outcome);

  // Whether the errand would pay a model that has failed on film after film, and told none.
  bool IsInVain(const Unit& errand) const;

  // The unit's part of all that follows the link.
  double ShareOf(const Unit& unit) const;

 private:
  struct OpenFilm {
    std::string id;
    std::optional<Archived> archived;
    int ranges = 0;
    int undescribed = 0;
  };

  struct Errand {
    bool narrates = false;
    std::optional<ShotRange> shots;
  };

  StoryUnit StoryUnitFor(int item) const;
  bool Index(int item);

  const JobSpec& spec_;
  std::map<int, OpenFilm> open_;
  std::deque<Unit> waiting_;
  // By item.
  std::multimap<int, Errand> waiting_errands_;
  int errands_ = 0;
  int most_in_flight_ = 0;
  // Until the model has described something, no more shots are out than keep its server busy.
  bool has_described_ = false;
  int shots_out_ = 0;
  bool has_told_ = false;
  std::set<int> failed_;
};

}  // namespace cineloom
