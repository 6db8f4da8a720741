#include "refinecut/task.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"

namespace cineloom::refinecut {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kCaptionFields{"subject",        "action",           "scene",        "camera",
                                    "scene_category", "motion_intensity", "caption_short"};

void Demand(bool holds, const std::string& otherwise) {
  if (!holds) throw Error(ErrorKind::kBadInput, otherwise);
}

const Json& Field(const Json& object, const char* key) {
  static const Json absent;
  return object.is_object() && object.contains(key) ? object.at(key) : absent;
}

bool IsPositive(const Json& value) {
  return value.is_number() && value.get<double>() > 0 && std::isfinite(value.get<double>());
}

PoolClip ClipFromJson(const Json& json, size_t number) {
  Demand(
      Field(json, "clip_id").is_string() && IsPositive(Field(json, "duration")),
      fmt::format(R"(clip number {} needs the text "clip_id" and a positive "duration")", number));
  PoolClip clip{json.at("clip_id"), json.at("duration"), {}};
  for (const char* key : kCaptionFields) {
    const Json& field = Field(json, key);
    for (const Json& text : field.is_array() ? field : Json::array({field})) {
      if (text.is_string()) clip.captions.push_back(text);
    }
  }
  return clip;
}

Json FirstTimeline(const Json& given) {
  Json args{{"selected_sequence", Json::array()},
            {"segment_durations", Json::array()},
            {"source_in", Json::array()},
            {"transitions", Json::array()},
            {"music_sync", {{"bpm", nullptr}, {"beat_offset_ms", 0}}},
            {"placeholders", Json::array()},
            {"renderer_hints", Json::object()}};
  if (!given.is_null()) {
    Demand(Field(given, "args").is_object(), R"("initial_timeline" needs the object "args")");
    args.update(given.at("args"));
  }
  return {{"args", args}};
}

// An absent list is an empty one.
const Json& ListAt(const Json& args, const char* key) {
  const Json& list = Field(args, key);
  Demand(list.is_array() || list.is_null(), fmt::format("{} must be an array", key));
  return list;
}

LedgerClip SegmentAt(const Task& task, const Json& args, size_t place,
                     const std::vector<std::string>& placeholders) {
  const Json& id = args.at("selected_sequence")[place];
  const Json& length = args.at("segment_durations")[place];
  const Json& starts = ListAt(args, "source_in");
  const Json start = place < starts.size() && !starts[place].is_null() ? starts[place] : Json(0);
  Demand(id.is_string(), fmt::format("selected_sequence/{} must be a text", place));
  Demand(IsPositive(length), fmt::format("segment_durations/{} must be a positive number", place));
  Demand(start.is_number() && start >= 0, fmt::format("source_in/{} must be 0 or more", place));
  LedgerClip segment{id, length};
  const auto clip = std::ranges::find(task.pool, segment.id, &PoolClip::id);
  if (clip == task.pool.end()) {
    Demand(std::ranges::count(placeholders, segment.id) > 0,
           segment.id + " is neither in the pool nor among the placeholders");
    return segment;
  }
  const double end = start.get<double>() + segment.seconds;
  Demand(end <= clip->seconds + kLedgerEpsilon,
         fmt::format("segment {} ends at {:g} s of {}, which lasts {:g} s", place, end, clip->id,
                     clip->seconds));
  segment.captions = clip->captions;
  return segment;
}

void ReadMusic(const Json& music, LedgerView& view) {
  const Json& bpm = Field(music, "bpm");
  const Json& offset = Field(music, "beat_offset_ms");
  if (IsPositive(bpm)) view.bpm = bpm.get<double>();
  if (offset.is_number()) view.beat_offset_ms = offset;
}

}  // namespace

Task TaskFromJson(const Json& json) {
  Demand(IsPositive(Field(json, "target_duration")), R"(it needs a positive "target_duration")");
  Demand(Field(json, "clip_pool").is_array(), R"(it needs the array "clip_pool")");
  Demand(Field(json, "constraint_ledger").is_array(), R"(it needs the array "constraint_ledger")");
  Task task{json.at("target_duration"),
            {},
            LedgerFromJson(json.at("constraint_ledger"), LedgerTypes::kRefineCut),
            ShareJson(FirstTimeline(Field(json, "initial_timeline")))};
  std::set<std::string> ids;
  for (const Json& item : json.at("clip_pool")) {
    const PoolClip& clip = task.pool.emplace_back(ClipFromJson(item, task.pool.size() + 1));
    Demand(ids.insert(clip.id).second, "two clips have the id " + clip.id);
  }
  ids.clear();
  for (const LedgerEntry& entry : task.ledger)
    Demand(ids.insert(entry.item_id).second, "two ledger entries have the id " + entry.item_id);
  return task;
}

LedgerView ViewOf(const Task& task, const Json& timeline) {
  const Json& args = Field(timeline, "args");
  const size_t count = ListAt(args, "selected_sequence").size();
  Demand(count > 0, "selected_sequence is empty");
  const auto demand_size = [&](const char* key, size_t wanted) {
    const size_t size = ListAt(args, key).size();
    Demand(size == wanted, fmt::format("{} has {} items, and needs {}", key, size, wanted));
  };
  demand_size("segment_durations", count);
  LedgerView view{.target_seconds = task.target_seconds};
  const std::vector<std::string> placeholders = PlaceholderIds(timeline);
  for (size_t place = 0; place < count; ++place)
    view.clips.push_back(SegmentAt(task, args, place, placeholders));
  demand_size("transitions", count - 1);
  for (const Json& transition : ListAt(args, "transitions")) {
    Demand(transition.is_string(), "each transition must be a text");
    view.transitions.push_back(transition);
  }
  ReadMusic(Field(args, "music_sync"), view);
  return view;
}

std::vector<std::string> PlaceholderIds(const Json& timeline) {
  std::vector<std::string> ids;
  const Json& list = Field(Field(timeline, "args"), "placeholders");
  for (size_t index = 0; list.is_array() && index < list.size(); ++index) {
    if (const Json& id = Field(list[index], "id"); id.is_string()) ids.push_back(id);
  }
  return ids;
}

}  // namespace cineloom::refinecut
