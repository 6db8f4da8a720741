#include "inputs/film_list.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <string>

#include "base/files.h"
#include "inputs/episode_name.h"
#include "inputs/ids.h"
#include "inputs/paths.h"
#include "inputs/table_input.h"
#include "inputs/track_choices.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr InputFields::Names kPathNames = {"path", "filepath", "路径"};

// A number, or a label such as "S01E02" or "Season 1".
EpisodeName ReadNumbering(const InputFields& fields, InputFields::Names names,
                          int EpisodeName::* part) {
  EpisodeName numbers = ParseEpisodeName(fields.Text(names)).value_or(EpisodeName{});
  if (numbers.season == 0 && numbers.episode == 0) numbers.*part = fields.Number(names);
  return numbers;
}

FilmEntry ReadRow(const TextFile& file, const fs::path& csv, const InputNode& row) {
  const InputFields fields(file, row);
  const std::string path = fields.Text(kPathNames);
  if (path.empty()) file.Fail(row.line, "this row has nothing under \"path\"");
  FilmEntry film;
  film.set_path(ResolveWrittenPath(csv, path).native());
  film.set_id(fields.Text({"id", "编号"}));
  if (const std::string problem = IdProblem(film.id()); !film.id().empty() && !problem.empty()) {
    file.Fail(row.line, problem);
  }
  film.set_title(OneLine(fields.Text({"title", "片名"})));
  film.set_year(fields.Number({"year", "年份"}));
  film.set_series(OneLine(fields.Text({"series", "剧名"})));
  const int season = ReadNumbering(fields, {"season", "季"}, &EpisodeName::season).season;
  const EpisodeName episode = ReadNumbering(fields, {"episode", "集"}, &EpisodeName::episode);
  if (season > 0 && episode.season > 0 && season != episode.season) {
    file.Fail(row.line, fmt::format("the season is {}, but the episode belongs to season {}",
                                    season, episode.season));
  }
  film.set_season(season > 0 ? season : episode.season);
  film.set_episode(episode.episode);
  *film.mutable_tracks() = ReadTrackChoices(file, fields);
  return film;
}

// A spreadsheet's sum under the last film.
bool IsTotal(const fs::path& path) {
  const std::string key = FieldKey(path.filename().native());
  std::error_code ignored;
  return (key == "total" || key == "合计" || key == "总计") && !fs::exists(path, ignored);
}

}  // namespace

std::vector<FilmEntry> ReadFilmList(const fs::path& csv) {
  const TextFile file(csv, ErrorKind::kUsage);
  file.RequireKnownEncoding();
  const std::optional<TableHeader> header = FindTableHeader(file, kPathNames);
  if (!header) file.Fail(0, "no header row has a column named \"path\"");
  std::vector<FilmEntry> films;
  std::map<std::string, int> id_lines;
  std::map<std::string, int> path_lines;
  for (const InputNode& row : ParseTableInput(file, *header)) {
    if (IsTotal(ResolveWrittenPath(csv, InputFields(file, row).Text(kPathNames)))) continue;
    const FilmEntry& film = films.emplace_back(ReadRow(file, csv, row));
    const int id_line = id_lines.emplace(film.id(), row.line).first->second;
    if (!film.id().empty() && id_line != row.line) {
      file.Fail(row.line, fmt::format("the id {} is already used on line {}", QuoteValue(film.id()),
                                      id_line));
    }
    if (const auto [first, added] = path_lines.emplace(film.path(), row.line); !added) {
      file.Fail(row.line, fmt::format("{} is already listed on line {}", Printable(film.path()),
                                      first->second));
    }
  }
  if (films.empty()) file.Fail(0, "it lists no films");
  return films;
}

void GuessEpisode(FilmEntry& film) {
  const fs::path path = fs::path(film.path()).lexically_normal();
  std::optional<EpisodeName> name = ParseEpisodeName(Printable(path.stem()));
  if (!name || name->episode == 0) return;
  // The film's folder may be only "Season 1", inside the series' own.
  fs::path folder = path.parent_path();
  for (int level = 0; level < 2; ++level, folder = folder.parent_path()) {
    const std::string text = Printable(folder.filename());
    const EpisodeName outer = ParseEpisodeName(text).value_or(EpisodeName{OneLine(text)});
    if (name->season == 0) name->season = outer.season;
    if (name->series.empty()) name->series = outer.series;
    if (!outer.series.empty()) break;
  }
  if (film.series().empty()) film.set_series(name->series);
  if (film.season() == 0) film.set_season(name->season);
  if (film.episode() == 0) film.set_episode(name->episode);
}

}  // namespace cineloom
