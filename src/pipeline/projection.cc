#include "pipeline/projection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <thread>

#include "agents/brief.h"
#include "agents/names.h"
#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "pipeline/edit_folder.h"
#include "pipeline/film_ids.h"
#include "pipeline/film_places.h"
#include "pipeline/film_stamps.h"
#include "pipeline/job_spec.h"
#include "pipeline/senses.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSampledFilms = 6;
constexpr size_t kRenderedFilms = 3;

// Runs units that need nothing of each other, and keeps their outcomes.
class ListPhase : public Phase {
 public:
  using MakeUnit = std::function<Unit(int)>;

  ListPhase(std::string_view noun, const std::vector<std::string>& ids, MakeUnit make)
      : Phase(noun, {}, std::vector<double>(ids.size(), 1)),
        make_(std::move(make)),
        outcomes_(ids.size()) {
    for (int index = 0; index < std::ssize(ids); ++index) item(index).id = ids[index];
  }

  std::optional<Unit> Take() override {
    if (next_ == std::ssize(outcomes_)) return std::nullopt;
    Unit unit = make_(next_);
    unit.set_item(next_++);
    return unit;
  }

  // Empty for a unit that failed.
  const std::vector<Outcome>& outcomes() const { return outcomes_; }

 private:
  double ShareOf(const Unit& /*unit*/) const override { return 1; }

  void Continue(const Unit& unit, const Outcome& outcome) override {
    outcomes_[unit.item()] = outcome;
    item(unit.item()).state = ItemReport::State::kKept;
    End(unit.item());
  }

  MakeUnit make_;
  std::vector<Outcome> outcomes_;
  int next_ = 0;
};

struct PendingFilm {
  const FilmEntry* entry = nullptr;
  Surveyed surveyed;

  // A header without a length is taken for one of 2 Mbit/s.
  double Seconds() const {
    return surveyed.seconds() > 0 ? surveyed.seconds()
                                  : static_cast<double>(surveyed.bytes()) / 25e4;
  }

  // Rough core-seconds. They only weigh films against each other; samples give the scale.
  double Guess() const {
    const double networks = surveyed.senses_size() > 1 ? 0.14 : 0;
    return 0.05 + Seconds() * (networks + 1.7e-9 * surveyed.pixels_a_second()) +
           1e-7 * static_cast<double>(surveyed.bytes());
  }
};

// Films that need the same senses and are alike in cost, so that one can stand for all.
using Stratum = std::vector<PendingFilm>;

double GuessOf(const Stratum& films) {
  return std::transform_reduce(films.begin(), films.end(), 0.0, std::plus(),
                               std::mem_fn(&PendingFilm::Guess));
}

// By cost, so that a few seconds of film do not stand for hours.
Stratum::const_iterator MiddleOf(const Stratum& films) {
  double before = GuessOf(films) / 2;
  return std::find_if(films.begin(), films.end() - 1,
                      [&](const PendingFilm& film) { return (before -= film.Guess()) <= 0; });
}

std::vector<Stratum> Stratify(const Stratum& films) {
  std::map<std::vector<std::string>, Stratum> by_senses;
  for (const PendingFilm& film : films)
    by_senses[{film.surveyed.senses().begin(), film.surveyed.senses().end()}].push_back(film);
  const double each = GuessOf(films) / kSampledFilms;
  std::vector<Stratum> strata;
  for (auto& [senses, alike] : by_senses) {
    std::ranges::stable_sort(alike, {},
                             [](const PendingFilm& film) { return film.Guess() / film.Seconds(); });
    double filled = each;
    for (const PendingFilm& film : alike) {
      if (filled >= each) {
        strata.emplace_back();
        filled = 0;
      }
      strata.back().push_back(film);
      filled += film.Guess();
    }
  }
  return strata;
}

// Nothing if the edit is finished or refused, and 0 if its length is not known.
std::optional<double> SecondsToRender(const JobSpec& spec, const Instruction& instruction,
                                      const EditFolder& folder) {
  const EditResult result = spec.replan ? EditResult() : folder.ReadResult();
  if (result.status == "refused" ||
      (result.rendered && FileExists(folder.video()) && (spec.preview || !result.preview))) {
    return std::nullopt;
  }
  try {
    const std::optional<EditVersion> planned = spec.replan ? std::nullopt : folder.LastVersion();
    if (planned) return planned->plan.timeline.Seconds();
    const Length asked = ReadBrief(instruction.text(), Names()).length;
    return asked.target.value_or(asked.max.value_or(asked.min.value_or(0)));
  } catch (const Error&) {
    return 0;  // The job itself reports it.
  }
}

class Projector {
 public:
  Projector(const JobSpec& spec, const std::function<bool(Phase&)>& run, JobReport& report)
      : spec_(spec), run_(run), report_(report) {}

  Projection Project(const std::vector<FoundFilm>& films) {
    projection_.cores_a_node = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
    std::vector<const FilmEntry*> readable;
    for (const FoundFilm& film : films) {
      if (!film.archive_only && film.problem.empty()) readable.push_back(&film.entry);
    }
    std::vector<FilmEntry> usable;
    if (!readable.empty()) SampleFilms(Survey(readable, usable));
    if (spec_.stages.contains(kRenderStage) && !spec_.instructions.empty()) CountEdits();
    if (projection_.edits.items > 0) SampleVideos(usable.empty() ? FilmsOfSomeArchives() : usable);
    return projection_;
  }

 private:
  std::vector<Outcome> RunAll(std::string_view noun, const std::vector<std::string>& ids,
                              const ListPhase::MakeUnit& make) {
    if (report_.stop || ids.empty()) return std::vector<Outcome>(ids.size());
    ListPhase phase(noun, ids, make);
    if (!run_(phase)) report_.stop = JobReport::Stop();
    report_.parts.emplace_back(fmt::format("{}s", noun), phase.Report());
    return phase.outcomes();
  }

  FilmUnit UnitOf(const FilmEntry& film) const {
    FilmUnit unit;
    *unit.mutable_film() = film;
    unit.set_archives(fs::absolute(spec_.archives).native());
    *unit.mutable_toolkit() = spec_.toolkit;
    for (const fs::path& folder : spec_.subtitles) unit.add_subtitles(folder.native());
    return unit;
  }

  Stratum Survey(const std::vector<const FilmEntry*>& films, std::vector<FilmEntry>& usable) {
    std::vector<std::string> ids(films.size());
    std::ranges::transform(films, ids.begin(), [](const FilmEntry* film) { return film->id(); });
    const std::vector<Outcome> outcomes = RunAll("film", ids, [&](int index) {
      Unit unit;
      *unit.mutable_survey() = UnitOf(*films[index]);
      return unit;
    });
    Stratum pending;
    for (size_t i = 0; i < films.size(); ++i) {
      if (!outcomes[i].has_surveyed()) continue;
      usable.push_back(*films[i]);
      if (outcomes[i].surveyed().senses().empty()) {
        ++projection_.films.done;
      } else {
        pending.push_back({films[i], outcomes[i].surveyed()});
      }
    }
    return pending;
  }

  void Count(const Stratum& stratum, const PendingFilm& sampled_film, const Sampled& sampled) {
    ProjectedWork& work = projection_.films;
    // What HDF5's tables and the page take for a film of any length.
    constexpr double kFixedBytes = 250e3;
    const double fixed = std::min(sampled.bytes(), kFixedBytes);
    const double length_error = sampled.film_seconds() / sampled_film.Seconds();
    for (const PendingFilm& film : stratum) {
      const double seconds = film.Seconds() * (film.surveyed.seconds() > 0 ? 1 : length_error);
      const double scale = seconds / sampled.film_seconds();
      ++work.items;
      work.seconds += seconds;
      work.core_seconds += sampled.core_seconds() * film.Guess() / sampled_film.Guess();
      work.bytes += std::max(fixed + (sampled.bytes() - fixed) * scale -
                                 static_cast<double>(film.surveyed.archive_bytes()),
                             0.0);
      projection_.scratch_bytes =
          std::max(projection_.scratch_bytes, sampled.scratch_bytes() * scale);
    }
    ++work.samples;
    work.timed_seconds += sampled.timed_seconds();
  }

  // A film that fails is left out, and its neighbour is tried.
  void SampleFilms(const Stratum& films) {
    for (std::vector<Stratum> strata = Stratify(films); !strata.empty() && !report_.stop;) {
      std::vector<std::string> ids(strata.size());
      std::ranges::transform(strata, ids.begin(),
                             [&](const Stratum& one) { return MiddleOf(one)->entry->id(); });
      const std::vector<Outcome> outcomes = RunAll("sample", ids, [&](int index) {
        const PendingFilm& film = *MiddleOf(strata[index]);
        Unit unit;
        FilmUnit& sample = *unit.mutable_sample()->mutable_film() = UnitOf(*film.entry);
        *sample.mutable_senses() = film.surveyed.senses();
        return unit;
      });
      for (size_t i = 0; i < strata.size(); ++i) {
        if (outcomes[i].has_sampled()) {
          Count(strata[i], *MiddleOf(strata[i]), outcomes[i].sampled());
          strata[i].clear();
        } else {
          strata[i].erase(MiddleOf(strata[i]));
        }
      }
      std::erase_if(strata, std::mem_fn(&Stratum::empty));
    }
  }

  void CountEdits() {
    std::vector<fs::path> runs;
    for (const MethodVariant& variant : spec_.study.variants) {
      for (int repeat = 1; repeat <= spec_.study.repeats; ++repeat)
        runs.push_back(spec_.edits / variant.name / fmt::format("run-{}", repeat));
    }
    if (runs.empty()) runs = {spec_.edits};
    ProjectedWork& work = projection_.edits;
    for (const fs::path& run : runs) {
      for (const Instruction& instruction : spec_.instructions) {
        const std::optional<double> seconds =
            SecondsToRender(spec_, instruction, EditFolder(run / instruction.id()));
        ++(seconds ? work.items : work.done);
        if (seconds == 0) ++projection_.edits_of_unknown_length;
        work.seconds += seconds == 0 ? kUsualEditSeconds : seconds.value_or(0);
      }
    }
  }

  // A few, from all over the folder.
  std::vector<FilmEntry> FilmsOfSomeArchives() const {
    std::vector<FilmEntry> films;
    if (!IsFolder(spec_.archives)) return films;
    const std::vector<std::string> ids = ArchiveCorpus(spec_.archives).FilmIds();
    for (size_t i = 0; i < ids.size(); i += 1 + ids.size() / (4 * kRenderedFilms)) {
      const fs::path archive = ArchivePath(spec_.archives, ids[i]);
      try {
        const FilmPlace place =
            LocateFilm(FilmOfArchive(archive, ReadStamp(archive)), archive, spec_.film_folders);
        if (!place.Found()) continue;
        films.emplace_back().set_id(ids[i]);
        films.back().set_path(place.path);
      } catch (const Error&) {
        continue;  // Another will do.
      }
    }
    return films;
  }

  void SampleVideos(const std::vector<FilmEntry>& films) {
    std::vector<std::string> ids(std::min(films.size(), kRenderedFilms));
    const auto film = [&](size_t i) {
      return films[films.size() * (2 * i + 1) / (2 * ids.size())];
    };
    for (size_t i = 0; i < ids.size(); ++i) ids[i] = film(i).id();
    const std::vector<Outcome> outcomes = RunAll("video sample", ids, [&](int index) {
      Unit unit;
      SampleUnit& sample = *unit.mutable_sample();
      *sample.mutable_film()->mutable_film() = film(index);
      sample.mutable_film()->add_senses(kShotsSense);
      sample.mutable_edit()->set_preview(spec_.preview);
      sample.mutable_edit()->mutable_editor()->insert(spec_.editor.begin(), spec_.editor.end());
      return unit;
    });
    ProjectedWork& work = projection_.edits;
    work.samples = static_cast<int>(std::ranges::count(outcomes, true, &Outcome::has_sampled));
    for (const Outcome& outcome : outcomes) {
      if (!outcome.has_sampled()) continue;
      work.core_seconds += outcome.sampled().core_seconds() * work.seconds / work.samples;
      work.bytes += outcome.sampled().bytes() * work.seconds / work.samples;
      work.timed_seconds += outcome.sampled().timed_seconds();
    }
  }

  const JobSpec& spec_;
  const std::function<bool(Phase&)>& run_;
  JobReport& report_;
  Projection projection_;
};

}  // namespace

void ProjectJob(const JobSpec& spec, std::vector<FoundFilm> films,
                const std::function<bool(Phase&)>& run, JobReport& report) {
  AssignIds(spec.archives, films);
  const Projection projection = Projector(spec, run, report).Project(films);
  if (!report.stop) report.costs.projection = projection;
}

}  // namespace cineloom
