#include "agents/editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "agents/catalogue.h"
#include "agents/clean_cuts.h"
#include "agents/demands.h"
#include "agents/repeats.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// Trimming drops shots, and so changes the length that a pace allows.
constexpr int kMostPaceFits = 4;

int CountClips(const std::vector<Passage>& passages) {
  int clips = 0;
  for (const Passage& passage : passages) {
    const FilmIndex& film = *passage.film;
    clips += film.ShotAt(passage.span.end - 1) - film.ShotAt(passage.span.start) + 1;
  }
  return clips;
}

}  // namespace

Editor::Editor(Desk& desk, const Brief& brief, const AllowedFilms& allowed,
               std::vector<Passage> excluded)
    : desk_(desk),
      brief_(brief),
      allowed_(allowed),
      cutter_(desk.catalogue.corpus()),
      excluded_(std::move(excluded)) {}

void Editor::Order(std::vector<Passage>& passages) const {
  if (brief_.order == Brief::Order::kReversed) std::ranges::reverse(passages);
  if (brief_.order != Brief::Order::kChronological) return;
  std::map<std::string, const FilmIndex*> unplaced;
  for (const Passage& passage : passages) unplaced[passage.film->id()] = passage.film;
  std::vector<const FilmIndex*> films;
  for (const auto* ids : {&brief_.films, &allowed_.ids()}) {
    for (const std::string& id : *ids) {
      if (const auto film = unplaced.extract(id)) films.push_back(film.mapped());
    }
  }
  OrderEpisodes(films);
  std::map<const FilmIndex*, size_t> places;
  for (const FilmIndex* film : films) places.emplace(film, places.size());
  std::ranges::stable_sort(passages, {}, [&](const Passage& passage) {
    return std::pair(places.at(passage.film), passage.core.start);
  });
}

void Editor::FitGroups(const std::function<std::string(const Passage&)>& key_of,
                       const std::function<Length(const Passage&)>& length_of,
                       std::vector<Passage>& passages) {
  std::map<std::string, std::vector<Passage>> groups;
  for (Passage& passage : passages) groups[key_of(passage)].push_back(std::move(passage));
  passages.clear();
  for (auto& [key, group] : groups) {
    const Length length = length_of(group[0]);
    if (length.stated()) desk_.WarnAll(cutter_.Fit(length, group));
    for (Passage& passage : group) {
      if (length.target || length.max) passage.room = passage.span;
      if (length.target || length.min) passage.focus = passage.core = passage.span;
      passages.push_back(std::move(passage));
    }
  }
  std::ranges::sort(passages, {}, &Passage::serial);
}

Cut Editor::FirstCut(std::vector<Passage> passages) {
  Order(passages);
  for (Passage& passage : passages) TrimLongShots(passage);
  Tidy(passages);
  if (DropRepeats(passages)) Tidy(passages);
  std::set<const FilmIndex*> films;
  for (int serial = 0; Passage& passage : passages) {
    passage.serial = serial++;
    if (passage.given.Length() > 0) passage.given = cutter_.Snap(*passage.film, passage.given);
    films.insert(passage.film);
  }
  std::erase_if(excluded_, [&](const Passage& hole) { return !films.contains(hole.film); });
  for (Passage& hole : excluded_) hole.span = cutter_.Snap(*hole.film, hole.span);

  FitGroups([](const Passage& passage) { return std::to_string(passage.serial); },
            [&](const Passage&) { return brief_.length_of_each; }, passages);
  FitGroups([](const Passage& passage) { return passage.film->id(); },
            [&](const Passage&) { return brief_.length_of_each_film; }, passages);
  FitGroups([](const Passage& passage) { return std::to_string(passage.stage_number); },
            [&](const Passage& passage) { return brief_.stages[passage.stage_number].length; },
            passages);
  desk_.WarnAll(cutter_.Fit(brief_.length, passages));
  return MakeCut(std::move(passages));
}

void Editor::FitPace(std::vector<Passage>& passages) {
  const Rhythm& rhythm = brief_.rhythm;
  const double least = rhythm.min_average_seconds.value_or(0);
  const std::optional<double> most = rhythm.max_average_seconds;
  // A faster pace would make flashes, or cost passages.
  if (most && *most < std::max(least, kSliverSeconds)) return;
  for (int fit = 0; fit < kMostPaceFits; ++fit) {
    const int clips = CountClips(passages);
    Length length;
    if (least > 0) length.min = least * clips;
    if (most) length.max = *most * clips;
    cutter_.Fit(length, passages);
    if (CountClips(passages) == clips) return;
  }
}

std::optional<Cut> Editor::Mend(const LedgerEntry& entry, const Cut& cut) {
  const bool pace = entry.type == "pacing";
  if (!pace && entry.type != "no_cut_in_word" && entry.type != "no_flash_frames") {
    return std::nullopt;
  }
  std::vector<Passage> passages = cut.passages;
  std::vector<LengthDemand> lengths = LengthDemands(brief_, passages);
  if (pace) FitPace(passages);
  if (const Rhythm& rhythm = brief_.rhythm; pace && rhythm.max_average_seconds) {
    lengths.push_back({"", "", {{}, {}, *rhythm.max_average_seconds * CountClips(passages)}, {}});
  }
  CleanCuts(cutter_, {lengths, excluded_, ShortestClipSeconds(brief_)}, passages);
  Cut mended = MakeCut(std::move(passages));
  if (mended.timeline == cut.timeline) return std::nullopt;
  return mended;
}

std::optional<Cut> Editor::Lengthen(const Cut& cut, double seconds) {
  if (!brief_.length.target && !brief_.length.min) return std::nullopt;
  std::vector<Passage> passages = cut.passages;
  for (const Passage& passage : passages) seconds += passage.Seconds();
  cutter_.Fit({seconds, {}, {}}, passages);
  if (passages.size() != cut.passages.size()) return std::nullopt;
  return MakeCut(std::move(passages));
}

Cut Editor::MakeCut(std::vector<Passage> passages) {
  Cut cut{std::move(passages), {}, {}};
  for (size_t i = 0; i < cut.passages.size(); ++i) {
    const Passage& passage = cut.passages[i];
    const FilmIndex& film = *passage.film;
    const Rational base = TickOf(film.memory().film());
    const Span span = cutter_.Snap(film, passage.span);
    for (int shot = film.ShotAt(span.start); shot <= film.ShotAt(span.end - 1); ++shot) {
      const Span part = span.Within(film.shots()[shot]);
      const size_t number =
          clip_numbers_.try_emplace({passage.serial, shot}, clip_numbers_.size() + 1).first->second;
      cut.timeline.clips.push_back({.id = fmt::format("c{}", number),
                                    .film = film.id(),
                                    .shot = shot,
                                    .start = {part.start, base},
                                    .end = {part.end, base},
                                    .stage = passage.stage,
                                    .evidence = evidence_.For(passage, part)});
      cut.passage_of_clip.push_back(i);
    }
    cut.timeline.fingerprints[film.id()] = film.memory().film().fingerprint();
  }
  return cut;
}

}  // namespace cineloom
