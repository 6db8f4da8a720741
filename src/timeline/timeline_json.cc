#include "timeline/timeline_json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

[[noreturn]] void Fail(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

Json TimeToJson(const Time& time) {
  return {{"ticks", time.ticks}, {"num", time.base.num}, {"den", time.base.den}};
}

Time TimeFromJson(const Json& json) {
  const auto whole = [&](const char* key, int64_t least) {
    const Json& value = json.at(key);
    if (!value.is_number_integer() || value.get<int64_t>() < least) {
      Fail(fmt::format("\"{}\" must be a whole number from {} up, not {}", key, least,
                       value.dump()));
    }
    return value.get<int64_t>();
  };
  return {whole("ticks", 0), {whole("num", 1), whole("den", 1)}};
}

Clip ClipFromJson(const Json& json) {
  Clip clip{json.at("id"),
            json.at("film"),
            json.value("shot", 0),
            TimeFromJson(json.at("start")),
            TimeFromJson(json.at("end")),
            json.value("stage", ""),
            json.value("evidence", "")};
  if (clip.start.base != clip.end.base) {
    Fail(fmt::format("the start and end of clip {} have different num or den", clip.id));
  }
  if (clip.end.ticks <= clip.start.ticks)
    Fail(fmt::format("clip {} does not end after it starts", clip.id));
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
  }
  return json;
}

Timeline TimelineFromJson(const Json& json) {
  const int version = json.at("format_version");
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
  return timeline;
}

}  // namespace cineloom
