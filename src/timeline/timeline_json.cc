#include "timeline/timeline_json.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "timeline/dressing_json.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

[[noreturn]] void Fail(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

// The library would cut any number down to an int.
int IntAt(const Json& json, const char* key) {
  const double number = json.at(key);
  if (number != std::floor(number) || std::abs(number) > std::numeric_limits<int>::max()) {
    Fail(fmt::format("\"{}\" cannot be {}", key, number));
  }
  return static_cast<int>(number);
}

Clip ClipFromJson(const Json& json) {
  Clip clip{json.at("id"),
            json.at("film"),
            json.contains("shot") ? IntAt(json, "shot") : 0,
            TimeFromJson(json.at("start")),
            TimeFromJson(json.at("end")),
            json.value("stage", ""),
            json.value("evidence", "")};
  if (clip.start.base != clip.end.base) {
    Fail(fmt::format("the start and end of clip {} have different num or den", clip.id));
  }
  if (clip.end.ticks <= clip.start.ticks)
    Fail(fmt::format("clip {} does not end after it starts", clip.id));
  ReadClipDressing(json, clip);
  return clip;
}

}  // namespace

Json TimelineToJson(const Timeline& timeline) {
  Json json{{"format_version", kTimelineFormatVersion},
            {"films", Json::object()},
            {"clips", Json::array()}};
  for (const auto& [id, fingerprint] : timeline.fingerprints)
    json["films"][id]["fingerprint"] = fingerprint;
  for (const Clip& clip : timeline.clips) {
    json["clips"].push_back({{"id", clip.id},
                             {"film", clip.film},
                             {"shot", clip.shot},
                             {"start", TimeToJson(clip.start)},
                             {"end", TimeToJson(clip.end)},
                             {"stage", clip.stage},
                             {"evidence", clip.evidence}});
    AddClipDressing(clip, json["clips"].back());
  }
  json["dressing"] = DressingToJson(timeline.dressing);
  return json;
}

Timeline TimelineFromJson(const Json& json) {
  const int version = IntAt(json, "format_version");
  if (version > kTimelineFormatVersion) {
    throw NewerFormatError("it", version, kTimelineFormatVersion);
  }
  Timeline timeline;
  for (const auto& [id, film] : json.at("films").items())
    timeline.fingerprints[id] = film.at("fingerprint");
  std::set<std::string> ids;
  for (const Json& entry : json.at("clips")) {
    const Clip& clip = timeline.clips.emplace_back(ClipFromJson(entry));
    if (!ids.insert(clip.id).second) Fail(fmt::format("two clips have the id {}", clip.id));
    if (!timeline.fingerprints.contains(clip.film)) {
      Fail(fmt::format("clip {} is from {}, which \"films\" does not list", clip.id, clip.film));
    }
  }
  if (timeline.clips.empty()) Fail("it has no clips");
  if (json.contains("dressing")) timeline.dressing = DressingFromJson(json.at("dressing"));
  if (const std::string& film = timeline.dressing.cover.film;
      !film.empty() && !timeline.fingerprints.contains(film)) {
    Fail(fmt::format("the cover is from {}, which \"films\" does not list", film));
  }
  return timeline;
}

}  // namespace cineloom
