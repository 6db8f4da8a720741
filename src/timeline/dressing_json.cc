#include "timeline/dressing_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto kStyleNames = std::to_array<std::string_view>({"cut", "dissolve", "fade", "wipe"});
constexpr auto kTextKindNames = std::to_array<std::string_view>({"title", "chapter", "summary"});
constexpr auto kSubtitlesNames = std::to_array<std::string_view>({"file", "burnt"});

constexpr double kLongestEffectSeconds = 60;
constexpr double kLongestSeconds = 24 * 3600;

[[noreturn]] void FailField(const char* key, std::string_view wanted, const Json& value) {
  throw Error(ErrorKind::kBadInput,
              fmt::format("\"{}\" must be {}, not {}", key, wanted,
                          value.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

// Reads an object's members into fields, and leaves a field as it is if its member is missing.
class DressingFields {
 public:
  DressingFields(const Json& json, const char* name) : json_(json) {
    if (!json.is_object()) FailField(name, "an object", json);
  }

  // Null if the member is missing or null.
  const Json* Find(const char* key) const {
    const auto found = json_.find(key);
    return found == json_.end() || found->is_null() ? nullptr : &*found;
  }

  void Text(const char* key, std::string& field) const {
    const Json* value = Find(key);
    if (value == nullptr) return;
    if (!value->is_string()) FailField(key, "a text", *value);
    field = *value;
  }

  void Flag(const char* key, bool& field) const {
    const Json* value = Find(key);
    if (value == nullptr) return;
    if (!value->is_boolean()) FailField(key, "true or false", *value);
    field = *value;
  }

  template <typename Number>
  void Within(const char* key, Number least, Number most, Number& field) const {
    constexpr bool kWhole = std::is_integral_v<Number>;
    const Json* value = Find(key);
    if (value == nullptr) return;
    if (!(kWhole ? value->is_number_integer() : value->is_number()) || *value < least ||
        *value > most) {
      FailField(key, fmt::format("a {}number from {} to {}", kWhole ? "whole " : "", least, most),
                *value);
    }
    field = value->get<Number>();
  }

  void Length(const char* key, double most_seconds, Time& field) const {
    const Json* value = Find(key);
    if (value == nullptr) return;
    if (!value->is_object()) FailField(key, "a time, as {ticks, num, den}", *value);
    field = TimeFromJson(*value);
    if (field.Seconds() > most_seconds) {
      FailField(key, fmt::format("{} s at most", most_seconds), *value);
    }
  }

  template <typename Enum, size_t N>
  void OneOf(const char* key, const std::array<std::string_view, N>& names, Enum& field) const {
    std::string name(names[static_cast<size_t>(field)]);
    Text(key, name);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      FailField(key, fmt::format("one of {}", fmt::join(names, ", ")), name);
    field = static_cast<Enum>(found - names.begin());
  }

 private:
  const Json& json_;
};

Cover CoverFromJson(const Json& json) {
  const DressingFields fields(json, "cover");
  Cover cover;
  fields.Text("film", cover.film);
  fields.Length("time", kLongestSeconds, cover.time);
  if (cover.film.empty() && cover.time.ticks != 0) {
    FailField("film", "given with the cover's \"time\"", nullptr);
  }
  if (fields.Find("title") != nullptr) fields.Text("title", cover.title.emplace());
  fields.Flag("opens", cover.opens);
  fields.Length("length", kLongestEffectSeconds, cover.length);
  return cover;
}

Music MusicFromJson(const Json& json) {
  const DressingFields fields(json, "music");
  Music music;
  fields.Text("file", music.file);
  if (!music.file.starts_with('/')) FailField("file", "the music's absolute path", music.file);
  fields.Text("fingerprint", music.fingerprint);
  fields.Length("offset", kLongestSeconds, music.offset);
  fields.Within("level_db", -60.0, 12.0, music.level_db);
  fields.Within("bpm", 0.0, 400.0, music.bpm);
  fields.Length("beat_offset", kLongestSeconds, music.beat_offset);
  return music;
}

VideoFormat FormatFromJson(const Json& json) {
  const DressingFields fields(json, "output");
  VideoFormat format;
  for (const auto& [key, side] : {std::pair("width", &format.width), {"height", &format.height}}) {
    fields.Within(key, 0, kLongestVideoSide, *side);
    if (*side % 2 != 0) FailField(key, "even", *side);
  }
  if (const Json* rate = fields.Find("rate")) {
    Rational& ratio = format.rate.emplace(Rational{0, 1});
    const DressingFields parts(*rate, "rate");
    parts.Within<int64_t>("num", 1, 1'000'000, ratio.num);
    parts.Within<int64_t>("den", 1, 1'000'000, ratio.den);
    if (ratio.ToDouble() < 1 || ratio.ToDouble() > kHighestVideoRate) {
      FailField("rate", fmt::format("from 1 to {} frames a second", kHighestVideoRate), *rate);
    }
  }
  fields.Within("crf", 1, kWorstCrf, format.crf);
  return format;
}

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string_view NameOf(Transition::Style style) { return kStyleNames[static_cast<size_t>(style)]; }

std::optional<Transition::Style> TransitionStyleNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kStyleNames, name);
  if (found == kStyleNames.end()) return std::nullopt;
  return static_cast<Transition::Style>(found - kStyleNames.begin());
}

Json TimeToJson(const Time& time) {
  return {{"ticks", time.ticks}, {"num", time.base.num}, {"den", time.base.den}};
}

Time TimeFromJson(const Json& json) {
  const auto whole = [&](const char* key, int64_t least) {
    const Json& value = json.at(key);
    if (!value.is_number_integer() || value.get<int64_t>() < least) {
      FailField(key, fmt::format("a whole number from {} up", least), value);
    }
    return value.get<int64_t>();
  };
  return {whole("ticks", 0), {whole("num", 1), whole("den", 1)}};
}

void AddClipDressing(const Clip& clip, Json& json) {
  json["transition"] = {{"style", NameOf(clip.transition.style)}};
  // Any other style would be read back with the usual length.
  if (clip.transition.style != Transition::Style::kCut || clip.transition.length != kNoTime) {
    json["transition"]["length"] = TimeToJson(clip.transition.length);
  }
  json["texts"] = Json::array();
  for (const ClipText& text : clip.texts) {
    json["texts"].push_back({{"kind", kTextKindNames[static_cast<size_t>(text.kind)]},
                             {"text", text.text},
                             {"offset", TimeToJson(text.offset)},
                             {"length", TimeToJson(text.length)}});
  }
}

void ReadClipDressing(const Json& json, Clip& clip) {
  const DressingFields members(json, "clip");
  if (const Json* transition = members.Find("transition")) {
    const DressingFields fields(*transition, "transition");
    fields.OneOf("style", kStyleNames, clip.transition.style);
    if (clip.transition.style != Transition::Style::kCut) {
      clip.transition.length = kUsualTransitionLength;
    }
    fields.Length("length", kLongestEffectSeconds, clip.transition.length);
  }
  const Json* texts = members.Find("texts");
  if (texts == nullptr) return;
  if (!texts->is_array()) FailField("texts", "an array", *texts);
  for (const Json& entry : *texts) {
    const DressingFields fields(entry, "texts");
    ClipText& text = clip.texts.emplace_back();
    fields.OneOf("kind", kTextKindNames, text.kind);
    fields.Text("text", text.text);
    fields.Length("offset", kLongestSeconds, text.offset);
    fields.Length("length", kLongestSeconds, text.length);
  }
}

Json DressingToJson(const Dressing& dressing) {
  const Cover& cover = dressing.cover;
  const VideoFormat& output = dressing.output;
  Json music;
  if (const std::optional<Music>& piece = dressing.music) {
    music = {{"file", piece->file},
             {"fingerprint", piece->fingerprint},
             {"offset", TimeToJson(piece->offset)},
             {"level_db", piece->level_db},
             {"bpm", piece->bpm},
             {"beat_offset", TimeToJson(piece->beat_offset)}};
  }
  return {
      {"title", dressing.title},
      {"fade_in", TimeToJson(dressing.fade_in)},
      {"fade_out", TimeToJson(dressing.fade_out)},
      {"cover",
       {{"film", TextOrNull(cover.film)},
        {"time", cover.film.empty() ? Json() : TimeToJson(cover.time)},
        {"title", cover.title ? Json(*cover.title) : Json()},
        {"opens", cover.opens},
        {"length", TimeToJson(cover.length)}}},
      {"music", music},
      {"mute", dressing.mute},
      {"subtitles", kSubtitlesNames[static_cast<size_t>(dressing.subtitles)]},
      {"font", TextOrNull(dressing.font)},
      {"loudness_lufs", dressing.loudness_lufs ? Json(*dressing.loudness_lufs) : Json()},
      {"output",
       {{"width", output.width},
        {"height", output.height},
        {"rate", output.rate ? Json{{"num", output.rate->num}, {"den", output.rate->den}} : Json()},
        {"crf", output.crf}}}};
}

Dressing DressingFromJson(const Json& json) {
  const DressingFields fields(json, "dressing");
  Dressing dressing;
  fields.Text("title", dressing.title);
  fields.Length("fade_in", kLongestEffectSeconds, dressing.fade_in);
  fields.Length("fade_out", kLongestEffectSeconds, dressing.fade_out);
  if (const Json* cover = fields.Find("cover")) dressing.cover = CoverFromJson(*cover);
  if (const Json* music = fields.Find("music")) dressing.music = MusicFromJson(*music);
  fields.Flag("mute", dressing.mute);
  fields.OneOf("subtitles", kSubtitlesNames, dressing.subtitles);
  fields.Text("font", dressing.font);
  if (fields.Find("loudness_lufs") != nullptr) {
    fields.Within("loudness_lufs", kQuietestLufs, kLoudestLufs, dressing.loudness_lufs.emplace());
  } else if (json.contains("loudness_lufs")) {
    dressing.loudness_lufs.reset();
  }
  if (const Json* output = fields.Find("output")) dressing.output = FormatFromJson(*output);
  return dressing;
}

}  // namespace cineloom
