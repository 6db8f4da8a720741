#include "cluster/unit_kinds.h"

namespace cineloom {
namespace {

const FilmUnit& FilmPartOf(const Unit& unit) {
  if (unit.has_watch()) return unit.watch();
  if (unit.has_measure()) return unit.measure();
  return unit.has_listen() ? unit.listen() : unit.link();
}

}  // namespace

std::string_view StageOf(const Unit& unit) {
  const auto* field = Unit::descriptor()->FindFieldByNumber(unit.kind_case());
  return field == nullptr ? "unit" : field->name();
}

int64_t PartOf(const Unit& unit) {
  if (unit.describe().has_shots()) return unit.describe().shots().first() + 1;
  const FilmUnit& film = FilmPartOf(unit);
  return film.has_range() ? film.range().end_ticks() : 0;
}

std::string_view InputOf(const Unit& unit) {
  if (unit.has_plan()) return unit.plan().instruction().text();
  return unit.has_render() ? unit.render().instruction().text() : FilmPartOf(unit).fingerprint();
}

bool IsTeamwork(const Unit& unit) { return unit.has_corpus_index(); }

}  // namespace cineloom
