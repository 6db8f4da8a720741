#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "archive/archive.h"
#include "base/exit_code.h"
#include "base/time.h"
#include "cli/command.h"
#include "memory/archive_corpus.h"
#include "memory/extractive.h"
#include "memory/memory_json.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

std::string Text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string FormatCharacter(const Json& character) {
  std::vector<std::string> facts;
  if (character["screen_time"] > 0)
    facts.push_back(FormatDuration(character["screen_time"]) + " on screen");
  if (character["lines"] > 0) facts.push_back(Counted(character["lines"], "line"));
  return Text(character["name"]) +
         (facts.empty() ? "" : fmt::format(" ({})", fmt::join(facts, ", ")));
}

std::string FormatHead(const Json& memory) {
  const Json& film = memory["film"];
  std::string text = Text(film["id"]);
  if (!film["title"].is_null()) text += ": " + Text(film["title"]);
  if (!film["year"].is_null()) text += " (" + Text(film["year"]) + ")";
  text += fmt::format("\n  file       {}\n", Text(film["path"]));
  text +=
      fmt::format("  picture    {}, {}x{}, {:.5g} fps, {}\n", FormatClock(film["duration"]),
                  Text(film["display_width"]), Text(film["display_height"]),
                  film["frame_rate"]["num"].get<double>() / film["frame_rate"]["den"].get<double>(),
                  Text(film["video_codec"]));
  const Json& audio = film["audio"];
  text += fmt::format("  sound      {}\n",
                      audio.is_null()
                          ? "none"
                          : fmt::format("{}, {} Hz, {}", Counted(audio["channels"], "channel"),
                                        Text(audio["sample_rate"]), Text(audio["codec"])));
  for (const Json& track : memory["tracks"]) {
    text += fmt::format("  text       {} ({}, {})\n", Text(track["source"]), Text(track["role"]),
                        Counted(track["cues"], "cue"));
  }
  for (const Json& character : memory["characters"])
    text += fmt::format("  character  {}\n", FormatCharacter(character));
  for (const Json& notice : memory["notices"])
    text += fmt::format("  {:<10} {}\n", Text(notice["severity"]), Text(notice["text"]));
  return text + fmt::format("  memory     {}, {}, {}\n",
                            Counted(std::ssize(memory["events"]), "event"),
                            Counted(std::ssize(memory["shots"]), "shot"),
                            Counted(std::ssize(memory["lines"]), "line"));
}

// Scenes and shots are numbered from 1, as instructions count them.
std::string FormatCited(const Json& statement) {
  std::vector<int> scenes = statement["events"];
  for (int& scene : scenes) ++scene;
  return fmt::format("{} [scene{} {}]",
                     Text(statement[statement.contains("text") ? "text" : "summary"]),
                     scenes.size() == 1 ? "" : "s", fmt::join(scenes, ", "));
}

std::string FormatStory(const Json& memory) {
  const Json& model = memory["narration"]["narrated_by"];
  std::string text = fmt::format("\nstory ({})\n", model.is_null() ? "extractive" : Text(model));
  for (const Json& part : memory["synopsis"]) text += fmt::format("  {}\n", FormatCited(part));
  for (const Json& character : memory["characters"]) {
    if (character["events"].empty()) continue;
    text += fmt::format("\n{}\n", Text(character["name"]));
    for (const char* kind : {"description", "arc", "relationships"}) {
      for (const Json& part : character[kind]) {
        // An extractive relationship names the other itself.
        const bool prefixed = part.contains("with") && part["author"] == "model";
        text += fmt::format("  {}{}\n", prefixed ? "and " + Text(part["with"]) + ": " : "",
                            FormatCited(part));
      }
    }
  }
  return text;
}

std::string FormatShot(const Json& shot) {
  // An extractive summary names them itself.
  const bool lists_seen = shot["author"] == "model" && !shot["characters"].empty();
  const bool missed = shot["author"] == "blocked" || shot["author"] == "failed";
  const std::vector<std::string> seen = shot["characters"];
  return fmt::format(
      "  shot {:<4} {:>11}  {:<8}  {}{}{}\n", shot["id"].get<int>() + 1, FormatClock(shot["start"]),
      Text(shot["transition"]), missed ? "(" + Text(shot["author"]) + ") " : "",
      lists_seen ? fmt::format("[{}] ", fmt::join(seen, ", ")) : "", Text(shot["summary"]));
}

std::string FormatEvents(const Json& memory) {
  std::string text;
  for (const Json& event : memory["events"]) {
    for (const Json& act : memory["acts"]) {
      if (act["first_event"] != event["id"]) continue;
      text += fmt::format("\nact {}: {}\n  {}\n", act["id"].get<int>() + 1, Text(act["title"]),
                          FormatCited(act));
    }
    text +=
        fmt::format("\nscene {}  {} to {}\n  {}\n", event["id"].get<int>() + 1,
                    FormatClock(event["start"]), FormatClock(event["end"]), Text(event["summary"]));
    const int first = event["first_shot"];
    for (int index = first; index < first + event["shot_count"].get<int>(); ++index)
      text += FormatShot(memory["shots"][index]);
  }
  return text;
}

int Inspect(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const std::filesystem::path path = line.Operand("FILM.h5");
  const ArchiveReader archive(path);
  Memory memory = archive.ReadAll();
  CheckMemory(memory, path);
  EnsureNarrative(memory);
  Json json = MemoryToJson(memory);
  json["format_version"] = archive.format_version();
  if (line.Has("json")) {
    std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
  } else {
    std::cout << FormatHead(json) << FormatStory(json) << FormatEvents(json);
  }
  return kExitDone;
}

}  // namespace

Command InspectCommand() {
  return {"inspect",
          "FILM.h5 [--json]",
          "show what an archive holds",
          {{"json", "", "print it as JSON"}},
          Inspect};
}

}  // namespace cineloom
