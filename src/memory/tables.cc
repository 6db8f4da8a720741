#include "memory/tables.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string_view>

#include "memory/memory_json.h"
#include "memory/name_tokens.h"
#include "memory/shot_times.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "text/csv.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

struct Table {
  const char* name;
  // After `film` and `id`, with spaces between.
  std::string_view columns;
};

constexpr std::array<Table, 9> kTables{{
    {"films",
     "title aliases year series season episode path fingerprint duration display_width "
     "display_height shot_count event_count line_count story described_by narrated_by"},
    {"shots",
     "start end event act transition characters speakers objects key_frames lines summary author"},
    {"lines", "start end shot event speaker character_id speaker_basis voice text"},
    {"events",
     "start end act first_shot shot_count key_shots characters speakers participants summary "
     "author"},
    {"acts", "start end first_event event_count events title summary author"},
    {"characters", "name aliases actor origin screen_time lines events profile cast_description"},
    {"statements", "kind character character_id other other_id events text author"},
    {"appearances", "start end shot event character character_id view"},
    {"cues", "start end shot event role origin language source speaker text"},
}};

std::vector<std::string> ColumnsOf(const Table& table) {
  std::vector<std::string> columns{"film", "id"};
  for (const std::string_view column : Split(table.columns, ' ')) columns.emplace_back(column);
  return columns;
}

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string CsvCell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return Dump(value);
  return CsvTextCell(value.is_string() ? value.get<std::string>() : Dump(value));
}

std::string CsvLine(const Json& cells) {
  std::string line;
  for (const Json& cell : cells) line.append(CsvCell(cell)).append(",");
  line.pop_back();
  return line + "\r\n";
}

Json RowOrNull(int row) { return row < 0 ? Json() : Json(row); }

// What `inspect --json` prints, with the other tables and the links between them.
class Rows {
 public:
  explicit Rows(const Memory& memory) : memory_(memory), json_(MemoryToJson(memory)) {
    AddFilm();
    AddLinks();
    AddStatements();
    AddAppearances();
    AddCues();
  }

  const Json& Of(const Table& table) const { return json_.at(table.name); }

 private:
  Json NameOf(int character) const {
    return character < 0 ? Json() : Json(memory_.characters(character).name());
  }

  // The last row of `parts` whose `first` is at most `index`; -1 if there is none.
  template <typename Parts, typename First>
  static int Holding(const Parts& parts, First first, int index) {
    return static_cast<int>(std::ranges::upper_bound(parts, index, {}, first) - parts.begin()) - 1;
  }

  int EventOf(int shot) const { return Holding(memory_.events(), &Event::first_shot, shot); }
  int ActOf(int event) const { return Holding(memory_.acts(), &Act::first_event, event); }

  // Gives the row its times, and the shot and event in which its middle lies.
  template <typename Timed>
  void Place(const Timed& timed, Json& row) const {
    const int shot = ShotAt(memory_, std::midpoint(timed.start_ticks(), timed.end_ticks()));
    row["start"] = SecondsOf(memory_.film(), timed.start_ticks());
    row["end"] = SecondsOf(memory_.film(), timed.end_ticks());
    row["shot"] = shot;
    row["event"] = RowOrNull(EventOf(shot));
  }

  void AddFilm() {
    Json row = json_.at("film");
    row["shot_count"] = memory_.shots_size();
    row["event_count"] = memory_.events_size();
    row["line_count"] = memory_.lines_size();
    row["story"] = json_.at("story");
    row.update(json_.at("narration"));
    json_["films"] = Json::array({row});
  }

  void AddLinks() {
    for (int shot = 0; shot < memory_.shots_size(); ++shot) {
      Json& row = json_["shots"][shot];
      row["event"] = RowOrNull(EventOf(shot));
      row["act"] = RowOrNull(ActOf(EventOf(shot)));
    }
    for (int event = 0; event < memory_.events_size(); ++event)
      json_["events"][event]["act"] = RowOrNull(ActOf(event));
    for (int index = 0; const Line& line : memory_.lines()) {
      Json& row = json_["lines"][index++];
      Place(line, row);
      row["character_id"] = RowOrNull(line.character());
    }
  }

  void AddStatements() {
    Json& rows = json_["statements"] = Json::array();
    for (const Statement& statement : memory_.statements()) {
      const std::vector<int> events(statement.events().begin(), statement.events().end());
      rows.push_back({{"kind", AsciiLower(Statement::Kind_Name(statement.kind()))},
                      {"character", NameOf(statement.character())},
                      {"character_id", RowOrNull(statement.character())},
                      {"other", NameOf(statement.other())},
                      {"other_id", RowOrNull(statement.other())},
                      {"events", events},
                      {"text", Spell(memory_, statement.text())},
                      {"author", AsciiLower(Narration::Author_Name(statement.author()))}});
    }
  }

  void AddAppearances() {
    Json& rows = json_["appearances"] = Json::array();
    for (const Appearance& seen : memory_.appearances()) {
      Json row = {{"character", NameOf(seen.character())},
                  {"character_id", RowOrNull(seen.character())},
                  {"view", AsciiLower(Appearance::View_Name(seen.view()))}};
      Place(seen, row);
      rows.push_back(std::move(row));
    }
  }

  void AddCues() {
    Json rows = Json::array();
    for (const Cue& cue : memory_.cues()) {
      if (memory_.tracks(cue.track()).role() == Track::DIALOGUE) continue;
      Json row = json_["tracks"][cue.track()];
      Place(cue, row);
      row["speaker"] = OrNull(cue.voice());
      row["text"] = cue.text();
      rows.push_back(std::move(row));
    }
    json_["cues"] = std::move(rows);
  }

  const Memory& memory_;
  Json json_;
};

}  // namespace

std::vector<TableText> TableHeads() {
  // Without it, Excel reads a CSV file in the system's legacy encoding.
  constexpr const char* kByteOrderMark = "\xEF\xBB\xBF";
  std::vector<TableText> heads;
  heads.reserve(kTables.size());
  for (const Table& table : kTables)
    heads.push_back({table.name, kByteOrderMark + CsvLine(ColumnsOf(table)), ""});
  return heads;
}

std::vector<TableText> TableRows(const Memory& memory) {
  const Rows rows(memory);
  std::vector<TableText> texts;
  for (const Table& table : kTables) {
    TableText& text = texts.emplace_back();
    text.name = table.name;
    const std::vector<std::string> columns = ColumnsOf(table);
    for (int index = 0; const Json& facts : rows.Of(table)) {
      Json row = {{"film", memory.film().id()}, {"id", facts.value("id", Json(index++))}};
      for (const std::string& column : columns) {
        if (!row.contains(column)) row[column] = facts.at(column);
      }
      text.csv += CsvLine(row);
      text.json_lines.append(Dump(row)).append("\n");
    }
  }
  return texts;
}

}  // namespace cineloom
