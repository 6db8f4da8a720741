#include "bench/cinebench_tasks.h"

#include <fmt/format.h>

#include <map>

#include "inputs/task_list.h"
#include "media/film_header.h"
#include "text/utf8.h"

namespace cineloom::cinebench {
namespace {

// People round the end of a film up.
constexpr double kPastTheEndSeconds = 1;
constexpr double kBeforeTheStartSeconds = 0.001;

class Locator {
 public:
  explicit Locator(const KnownFilms& films) : films_(films) {}

  void AppendShotsOf(const CutRange& range, std::vector<ShotUse>& shots) {
    const KnownFilm& film = FindFilm(films_, range.names);
    if (film.rate <= 0 && range.on_timecode) return;  // Only its archive will tell.
    const SecondsRange seconds =
        LocateRange(range, film.rate, range.on_timecode ? FirstTimecode(film) : Timecode());
    const std::string subject = fmt::format("the range from {:.7g} to {:.7g} s of {}",
                                            seconds.start, seconds.end, QuoteValue(film.id));
    if (seconds.end <= seconds.start)
      throw Error(ErrorKind::kBadInput, subject + " does not end after it starts");
    const bool early = seconds.start < -kBeforeTheStartSeconds;
    const bool late = film.seconds > 0 && (seconds.start >= film.seconds ||
                                           seconds.end > film.seconds + kPastTheEndSeconds);
    if (early || late) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("{} {}{}", subject,
                              early ? "starts before the film"
                                    : fmt::format("runs past its end, at {:.7g} s", film.seconds),
                              range.on_timecode ? "; give the reference the \"timecode\" at which "
                                                  "the editor's copy starts"
                                                : ""));
    }
    AppendShots(film, seconds, shots);
  }

 private:
  const Timecode& FirstTimecode(const KnownFilm& film) {
    const auto [entry, added] = timecodes_.try_emplace(film.id);
    if (added)
      entry->second = ParseTimecode(ReadFilmHeader(film.path).timecode).value_or(Timecode());
    return entry->second;
  }

  const KnownFilms& films_;
  std::map<std::string, Timecode> timecodes_;
};

}  // namespace

std::vector<Task> ResolveTasks(const TaskList& list, const KnownFilms& films) {
  Faults faults = list.faults;
  Locator locator(films);
  std::vector<Task> tasks;
  for (const AnsweredTask& given : list.tasks) {
    Task task{given.instruction.id(), given.instruction.text(), given.feasible, given.tags, {}};
    for (const CutRange& range : given.reference) {
      try {
        locator.AppendShotsOf(range, task.reference);
      } catch (const Error& error) {
        faults.Add(fmt::format("{}: {}", range.place, error.what()));
      }
    }
    tasks.push_back(std::move(task));
  }
  faults.RequireNone();
  return tasks;
}

}  // namespace cineloom::cinebench
