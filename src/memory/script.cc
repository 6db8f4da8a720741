#include "memory/script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "base/time.h"
#include "memory/evidence.h"
#include "memory/name_tokens.h"
#include "memory/shot_times.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

class ScriptWriter {
 public:
  explicit ScriptWriter(const Memory& memory)
      : memory_(memory), evidence_(GatherEvidence(memory)), timed_(memory.shots_size()) {
    for (const Cue& cue : memory.cues()) {
      if (memory.tracks(cue.track()).role() == Track::DESCRIPTION)
        Place(cue, "(" + cue.text() + ")");
    }
    for (const Line& line : memory.lines())
      Place(line, (line.character() < 0 ? "?" : NameOf(line.character())) + ": " + line.text());
  }

  std::string Write() && {
    WriteTitle();
    WriteStory();
    if (!memory_.characters().empty()) text_ += "\nCHARACTERS\n";
    for (int character = 0; character < memory_.characters_size(); ++character)
      WriteCharacter(character);
    for (int event = 0, act = 0; event < memory_.events_size(); ++event) {
      if (act < memory_.acts_size() && memory_.acts(act).first_event() == event) WriteAct(act++);
      WriteEvent(event);
    }
    return std::move(text_);
  }

 private:
  const std::string& NameOf(int character) const { return memory_.characters(character).name(); }

  std::string Clock(int64_t ticks) const { return FormatClock(SecondsOf(memory_.film(), ticks)); }

  template <typename Timed>
  void Place(const Timed& timed, std::string text) {
    timed_[ShotAt(memory_, std::midpoint(timed.start_ticks(), timed.end_ticks()))].emplace(
        timed.start_ticks(), std::move(text));
  }

  void WriteLine(int depth, std::string_view line) {
    const std::string plain = OneLine(line);
    if (!plain.empty()) text_ += fmt::format("{:{}}{}\n", "", 2 * depth, plain);
  }

  void WriteStatement(std::string_view label, const Statement& statement) {
    std::vector<int> scenes;
    for (const int event : statement.events()) scenes.push_back(event + 1);
    const std::string cited =
        fmt::format(" [scene{} {}]", scenes.size() > 1 ? "s" : "", fmt::join(scenes, ", "));
    WriteLine(1, fmt::format("{}{}{}", label, Spell(memory_, statement.text()),
                             scenes.empty() ? "" : cited));
  }

  void WriteTitle() {
    const Film& film = memory_.film();
    const Narration& narration = memory_.narration();
    const auto author = [](const std::string& model) {
      return model.empty() ? "extractive" : model;
    };
    WriteLine(0, (film.title().empty() ? film.id() : film.title()) +
                     (film.year() == 0 ? "" : fmt::format(" ({})", film.year())));
    WriteLine(0, fmt::format("Film {}, {}. Summaries of shots: {}. Of the rest: {}.", film.id(),
                             Clock(film.duration_ticks()), author(narration.described_by()),
                             author(narration.narrated_by())));
  }

  void WriteStory() {
    const char* heading = "\nSTORY\n";
    for (const Statement& statement : memory_.statements()) {
      if (statement.kind() != Statement::SYNOPSIS) continue;
      text_ += std::exchange(heading, "");
      WriteStatement("", statement);
    }
  }

  void WriteCharacter(int row) {
    const Character& character = memory_.characters(row);
    const std::string aliases = fmt::format(" (also {})", fmt::join(character.aliases(), ", "));
    WriteLine(0, character.name() + (character.aliases().empty() ? "" : aliases));
    WriteLine(1, character.description());
    for (const Statement& statement : memory_.statements()) {
      if (statement.character() != row || statement.kind() == Statement::SYNOPSIS) continue;
      std::string label = statement.kind() == Statement::ARC ? "Arc: " : "";
      if (statement.other() >= 0) label = "With " + NameOf(statement.other()) + ": ";
      WriteStatement(label, statement);
    }
  }

  void WriteAct(int row) {
    const Act& act = memory_.acts(row);
    text_ += "\n";
    WriteLine(0, fmt::format("ACT {} {}", row + 1, Spell(memory_, act.title())));
    WriteLine(1, Spell(memory_, act.summary()));
  }

  void WriteEvent(int row) {
    const Event& event = memory_.events(row);
    std::vector<std::string> names;
    for (const int character : event.participants()) names.push_back(NameOf(character));
    text_ += "\n";
    WriteLine(0, fmt::format("SCENE {}, {} to {}{}{}", row + 1, Clock(event.start_ticks()),
                             Clock(event.end_ticks()), names.empty() ? "" : ", with ",
                             fmt::join(names, ", ")));
    WriteLine(1, Spell(memory_, event.summary()));
    for (int shot = event.first_shot(); shot < event.first_shot() + event.shot_count(); ++shot)
      WriteShot(shot);
  }

  void WriteShot(int row) {
    const Shot& shot = memory_.shots(row);
    std::vector<std::string> seen;
    for (const int character : evidence_[row].seen) seen.push_back(NameOf(character));
    seen.insert(seen.end(), shot.objects().begin(), shot.objects().end());
    WriteLine(1, fmt::format("Shot {}, {} to {}{}{}", row + 1, Clock(shot.start_ticks()),
                             Clock(shot.end_ticks()), seen.empty() ? "" : ", shows ",
                             fmt::join(seen, ", ")));
    // An extractive summary would only repeat the rest.
    if (shot.author() == Narration::MODEL) WriteLine(2, Spell(memory_, shot.summary()));
    for (const auto& [ticks, said] : timed_[row]) WriteLine(2, said);
  }

  const Memory& memory_;
  std::vector<Evidence> evidence_;
  // The descriptions and lines of each shot, by their starts.
  std::vector<std::multimap<int64_t, std::string>> timed_;
  std::string text_;
};

}  // namespace

std::string ScriptOf(const Memory& memory) { return ScriptWriter(memory).Write(); }

}  // namespace cineloom
