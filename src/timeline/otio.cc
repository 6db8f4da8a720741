#include "timeline/otio.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "text/escape.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

Json OtioTime(int64_t frames, Rational rate) {
  return {{"OTIO_SCHEMA", "RationalTime.1"},
          {"rate", rate.ToDouble()},
          {"value", static_cast<double>(frames)}};
}

Json OtioRange(Json start, Json duration) {
  return {{"OTIO_SCHEMA", "TimeRange.1"},
          {"start_time", std::move(start)},
          {"duration", std::move(duration)}};
}

Json OtioObject(const char* schema, const std::string& name, const Json& members) {
  Json json{{"OTIO_SCHEMA", schema}, {"name", name}, {"metadata", Json::object()}};
  json.update(members);
  return json;
}

Json OtioItem(const char* schema, const std::string& name, Json source_range) {
  return OtioObject(schema, name,
                    {{"source_range", std::move(source_range)},
                     {"effects", Json::array()},
                     {"markers", Json::array()},
                     {"enabled", true}});
}

Json OtioGap(const std::string& name, int64_t frames, Rational rate) {
  return OtioItem("Gap.1", name, OtioRange(OtioTime(0, rate), OtioTime(frames, rate)));
}

Json OtioTransition(Transition::Style style, int64_t before, int64_t after, Rational rate) {
  const bool dissolve = style == Transition::Style::kDissolve;
  return OtioObject("Transition.1", std::string(NameOf(style)),
                    {{"transition_type", dissolve ? "SMPTE_Dissolve" : "Custom_Transition"},
                     {"in_offset", OtioTime(before, rate)},
                     {"out_offset", OtioTime(after, rate)}});
}

Json OtioClip(const Conform& conform, const ConformClip& clip, bool picture) {
  const ConformSource& source = conform.SourceOf(clip);
  const std::string name = Printable(source.file.filename());
  const Json start = OtioTime(source.first_frame + clip.source_in, source.rate);
  // The length counts the edit's frames, so that later clips stay on its grid.
  Json json = OtioItem("Clip.2", name, OtioRange(start, OtioTime(clip.frames, conform.rate)));
  json["metadata"]["cineloom"] = {
      {"id", clip.id}, {"film", source.film}, {"evidence", clip.evidence}};
  if (picture && !clip.marker.empty()) {
    json["markers"].push_back(OtioObject(
        "Marker.2", clip.marker,
        {{"color", "GREEN"}, {"marked_range", OtioRange(start, OtioTime(0, source.rate))}}));
  }
  json["media_references"]["DEFAULT_MEDIA"] = OtioObject(
      "ExternalReference.1", name,
      {{"available_range",
        OtioRange(OtioTime(source.first_frame, source.rate), OtioTime(source.frames, source.rate))},
       {"target_url", FileUri(source.file)}});
  json["active_media_reference_key"] = "DEFAULT_MEDIA";
  return json;
}

Json OtioTrack(const Conform& conform, bool picture) {
  const Rational rate = conform.rate;
  Json items = Json::array();
  if (const int64_t lead = conform.clips.front().record_in; lead > 0)
    items.push_back(OtioGap("cover", lead, rate));
  if (conform.fade_in > 0)
    items.push_back(OtioTransition(Transition::Style::kDissolve, 0, conform.fade_in, rate));
  for (const ConformClip& clip : conform.clips) {
    if (clip.reach > 0) items.push_back(OtioTransition(clip.style, clip.reach, clip.reach, rate));
    items.push_back(picture || conform.SourceOf(clip).channels > 0
                        ? OtioClip(conform, clip, picture)
                        : OtioGap("", clip.frames, rate));
  }
  if (conform.fade_out > 0)
    items.push_back(OtioTransition(Transition::Style::kDissolve, conform.fade_out, 0, rate));
  Json track = OtioItem("Track.1", picture ? "V1" : "A1", nullptr);
  track["kind"] = picture ? "Video" : "Audio";
  track["children"] = std::move(items);
  return track;
}

}  // namespace

std::string FormatOtio(const Conform& conform) {
  Json stack = OtioItem("Stack.1", "tracks", nullptr);
  stack["children"].push_back(OtioTrack(conform, /*picture=*/true));
  if (std::ranges::any_of(conform.sources, [](const auto& source) { return source.channels > 0; }))
    stack["children"].push_back(OtioTrack(conform, /*picture=*/false));
  Json timeline =
      OtioObject("Timeline.1", conform.name, {{"global_start_time", OtioTime(0, conform.rate)}});
  timeline["tracks"] = std::move(stack);
  return timeline.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cineloom
