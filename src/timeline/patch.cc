#include "timeline/patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "timeline/timeline_json.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Pointer = Json::json_pointer;

// A copy can double a document, so a short patch could fill the memory or the stack.
constexpr size_t kMostCopiedBytes = size_t{1} << 20;
constexpr int64_t kDeepestPatched = 128;

[[noreturn]] void FailPatch(const std::string& cause) { throw Error(ErrorKind::kBadInput, cause); }

// Without the library's own code for it.
std::string_view CauseOf(const Json::exception& error) {
  const std::string_view text = error.what();
  return text.substr(text.find(' ') + 1);
}

std::string MemberOf(const Json& operation, const char* key) {
  if (!operation.contains(key) || !operation.at(key).is_string()) {
    FailPatch(fmt::format("it needs the text \"{}\"", key));
  }
  return operation.at(key).get<std::string>();
}

// NOLINTBEGIN(misc-no-recursion): no deeper than `levels`.
bool NestsWithin(const Json& value, int64_t levels) {
  if (levels < 0) return false;
  const auto fits = [&](const Json& item) { return NestsWithin(item, levels - 1); };
  // NOLINTNEXTLINE(modernize-use-ranges)
  return !value.is_structured() || std::all_of(value.begin(), value.end(), fits);
}
// NOLINTEND(misc-no-recursion)

void LimitGrowth(const Json& document, const Json& operation, size_t& copied_bytes) {
  const std::string op = MemberOf(operation, "op");
  const bool takes = op == "move" || op == "copy";
  if (!takes && !operation.contains("value")) return;
  const Json& value =
      takes ? document.at(Pointer(MemberOf(operation, "from"))) : operation.at("value");
  if (!NestsWithin(value, kDeepestPatched - std::ranges::count(MemberOf(operation, "path"), '/'))) {
    FailPatch(fmt::format("values would be nested more than {} deep", kDeepestPatched));
  }
  if (op == "copy") copied_bytes += value.dump().size();
  if (copied_bytes > kMostCopiedBytes) {
    FailPatch(fmt::format("a patch may copy {} bytes at most", kMostCopiedBytes));
  }
}

void ApplyOperation(Json& document, const Json& operation) {
  const std::string op = MemberOf(operation, "op");
  const Pointer path(MemberOf(operation, "path"));
  // The library passes over some paths that lead into a number or a text.
  const bool adds = op == "add" || op == "move" || op == "copy";
  const Pointer needed = adds ? path.parent_pointer() : path;
  if (!document.contains(needed)) FailPatch("there is nothing at " + needed.to_string());
  if (adds && !document.at(needed).is_structured()) {
    FailPatch(needed.to_string() + " is neither an object nor an array");
  }
  if (op == "test" && operation.contains("value")) {
    // The library would compare the order of an object's keys too.
    if (Json::diff(document.at(path), operation.at("value")).empty()) return;
    FailPatch(fmt::format("{} is {}", path.to_string(), document.at(path).dump()));
  }
  if (op == "move" && path.to_string().starts_with(MemberOf(operation, "from") + "/")) {
    FailPatch("nothing can move into itself");
  }
  document.patch_inplace(Json::array({operation}));
}

Json Operation(const char* op, const Pointer& path, const Json& value) {
  return {{"op", op}, {"path", path.to_string()}, {"value", value}};
}

Json Removal(const Pointer& path) { return {{"op", "remove"}, {"path", path.to_string()}}; }

// For each clip of `to`, the one of `from` that it can be made from without moving it.
std::vector<std::optional<size_t>> Origins(const Timeline& from, const Timeline& to) {
  std::unordered_map<std::string_view, size_t> places;
  for (size_t i = 0; i < from.clips.size(); ++i) places[from.clips[i].id] = i;
  std::vector<std::optional<size_t>> origins(to.clips.size());
  size_t next = 0;
  for (size_t i = 0; i < to.clips.size(); ++i) {
    const auto found = places.find(to.clips[i].id);
    if (found == places.end() || found->second < next) continue;
    origins[i] = found->second;
    next = found->second + 1;
  }
  return origins;
}

}  // namespace

Json PatchJson(Json document, const Json& patch) {
  if (!patch.is_array()) {
    FailPatch(R"(a patch must be an array, such as [{"op": "remove", "path": "/clips/0"}])");
  }
  size_t copied_bytes = 0;
  for (size_t i = 0; i < patch.size(); ++i) {
    const auto fail = [&](std::string_view cause) {
      FailPatch(fmt::format("operation {} of the patch fails: {}", i + 1, cause));
    };
    try {
      LimitGrowth(document, patch[i], copied_bytes);
      ApplyOperation(document, patch[i]);
    } catch (const Json::exception& error) {
      fail(CauseOf(error));
    } catch (const Error& error) {
      fail(error.what());
    }
  }
  return document;
}

Timeline ApplyPatch(const Timeline& timeline, const Json& patch) {
  const Json patched = PatchJson(TimelineToJson(timeline), patch);
  std::string cause;
  try {
    Timeline result = TimelineFromJson(patched);
    // What reading passes over, such as a misspelt field, would be lost without a word.
    for (const Json& lost : Json::diff(TimelineToJson(result), patched)) {
      const std::string path = lost.at("path");
      // A cut's length is not written if it is none.
      if (lost.at("op") != "add" || path.ends_with("/transition/length")) continue;
      FailPatch(fmt::format("it cannot hold {} at {}", lost.at("value").dump(), path));
    }
    return result;
  } catch (const Json::exception& error) {
    cause = CauseOf(error);
  } catch (const Error& error) {
    cause = error.what();
  }
  FailPatch("the patch would leave no valid timeline: " + cause);
}

Json PatchBetween(const Timeline& from, const Timeline& to) {
  Json before = TimelineToJson(from);
  Json after = TimelineToJson(to);
  const Json old_clips = std::exchange(before.at("clips"), nullptr);
  const Json new_clips = std::exchange(after.at("clips"), nullptr);
  Json patch = Json::diff(before, after);
  const std::vector<std::optional<size_t>> origins = Origins(from, to);
  std::vector<bool> stays(from.clips.size());
  for (const std::optional<size_t>& origin : origins) {
    if (origin) stays[*origin] = true;
  }
  const Pointer clips("/clips");
  for (size_t i = stays.size(); i-- > 0;) {
    if (!stays[i]) patch.push_back(Removal(clips / i));
  }
  for (size_t i = 0; i < origins.size(); ++i) {
    const Json& clip = new_clips[i];
    const std::optional<size_t> origin = origins[i];
    if (!origin) {
      patch.push_back(Operation("add", clips / i, clip));
    } else if (from.clips[*origin] != to.clips[i]) {
      const Json changes = Json::diff(old_clips[*origin], clip, (clips / i).to_string());
      patch.insert(patch.end(), changes.begin(), changes.end());
    }
  }
  return patch;
}

}  // namespace cineloom
