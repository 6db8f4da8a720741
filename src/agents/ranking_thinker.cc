#include "agents/ranking_thinker.h"

#include <fmt/format.h>

#include <algorithm>

#include "agents/absence.h"
#include "agents/catalogue.h"
#include "base/error.h"

namespace cineloom {
namespace {

constexpr int kRankingVersion = 1;
// Of 1, 2, 3, 5 and 8 hits, this many gave the best F1 on the development set.
constexpr int kRankedHits = 2;

class RankingThinker : public Thinker {
 public:
  explicit RankingThinker(const Catalogue& catalogue) : catalogue_(catalogue) {}

  std::string Version() const override {
    return fmt::format("retrieve-and-rank {} {}", kRankingVersion, catalogue_.aids().key);
  }

  Brief ReadInstruction(const std::string& text, const std::vector<std::string>& /*films*/,
                        History& /*history*/) override {
    const Brief read = ReadBrief(text, catalogue_.names());
    Brief brief;
    brief.length = read.length;
    brief.operations = read.operations;
    brief.stages.emplace_back().parts.emplace_back().text = text;
    return brief;
  }

  Grounding Ground(const Stage& stage, const Scope& scope, History& /*history*/) override {
    if (!catalogue_.aids().search)
      throw Error(ErrorKind::kSystem, "this corpus cannot be searched");
    SearchQuery query{.text = stage.parts[0].text,
                      .limit = kRankedHits,
                      .kinds = {HitKind::kLine, HitKind::kDescription, HitKind::kShot}};
    for (const FilmIndex* film : scope.films) query.films.push_back(film->id());
    Grounding grounding;
    for (const SearchHit& hit : catalogue_.aids().search(query)) {
      const FilmIndex& film = catalogue_.Index(hit.film);
      const Span found{hit.start.ticks, hit.end.ticks};
      grounding.passages.push_back(
          FrameSpan(film, film.shots()[film.ShotAt(found.start + found.Length() / 2)].Hull(found),
                    fmt::format("{} at {}: \"{}\"", NameOf(hit.kind),
                                FormatClock(hit.start.Seconds()), hit.text)));
    }
    if (grounding.passages.empty())
      grounding.missing = fmt::format("a search of {} finds nothing for \"{}\"",
                                      ListFilms(scope.films), query.text);
    return grounding;
  }

  std::vector<Stage> Revise(const Stage& /*stage*/, const Grounding& /*objection*/,
                            History& /*history*/) override {
    return {};
  }

 private:
  const Catalogue& catalogue_;
};

}  // namespace

std::unique_ptr<Thinker> MakeRankingThinker(const Catalogue& catalogue) {
  return std::make_unique<RankingThinker>(catalogue);
}

}  // namespace cineloom
