#include "llm/reply_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>
#include <vector>

#include "llm/json.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// A chat template may have opened the tag, and a reply that was cut off never closes it.
std::string_view WithoutThoughts(std::string_view text) {
  for (const std::string_view tag : {"</think>", "</thinking>", "</thought>", "[/THINK]"}) {
    if (const size_t at = text.rfind(tag); at != kNowhere) text.remove_prefix(at + tag.size());
  }
  for (const std::string_view tag : {"<think>", "<thinking>", "<thought>", "[THINK]"}) {
    text = text.substr(0, text.find(tag));
  }
  return text;
}

// Takes a string from its opening quote on. Models leave line breaks in them.
void TakeString(std::string_view& text, std::string& json) {
  size_t at = 0;
  json += text[at++];
  for (bool escaped = false; at < text.size();) {
    const char byte = text[at++];
    if (static_cast<unsigned char>(byte) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      json += byte;
    }
    if (byte == '"' && !escaped) break;
    escaped = byte == '\\' && !escaped;
  }
  text.remove_prefix(at);
}

// Takes the text from an opening brace to its partner, without trailing commas; nothing if the
// text ends first.
std::optional<std::string> TakeObject(std::string_view& text) {
  std::string json;
  for (int depth = 0; !text.empty();) {
    const char byte = text.front();
    if (byte == '"') {
      TakeString(text, json);
      continue;
    }
    text.remove_prefix(1);
    if (byte == '}' || byte == ']') {
      json.resize(Trim(json).size());
      if (json.ends_with(',')) json.pop_back();
    }
    json += byte;
    if (byte == '{') ++depth;
    if (byte == '}' && --depth == 0) return json;
  }
  return std::nullopt;
}

// The outermost objects only: a part of a broken one is no answer.
std::vector<Json> ObjectsIn(std::string_view text) {
  std::vector<Json> objects;
  for (size_t brace = text.find('{'); brace != kNowhere; brace = text.find('{')) {
    text.remove_prefix(brace);
    const size_t next = text.find_first_not_of(" \t\r\n", 1);
    if (next == kNowhere || (text[next] != '"' && text[next] != '}')) {
      text.remove_prefix(1);
      continue;
    }
    Json object = ParseJson(TakeObject(text).value_or(""));
    // What came before a broken object was a draft or an example.
    if (object.is_null()) objects.clear();
    if (object.is_object()) objects.push_back(std::move(object));
  }
  return objects;
}

bool HasType(const Json& value, const std::string& type) {
  if (type == "integer") {
    return value.is_number() && value.get<double>() == std::floor(value.get<double>());
  }
  return type == value.type_name();
}

// Gathers what is wrong with a value, and writes whole numbers such as 2.0 as integers.
// NOLINTBEGIN(misc-no-recursion): as deep as the schema, which is ours.
class Validator {
 public:
  void Check(Json& value, const Json& schema, const std::string& place) {
    if (!CheckType(value, schema, place)) return;
    const Json& choices = At(schema, "enum");
    if (choices.is_array() && std::ranges::find(choices, value) == choices.end()) {
      Fault(place, fmt::format("must be one of {}, not {}", Shown(choices), Shown(value)));
    }
    if (value.is_object()) CheckObject(value, schema, place);
    if (value.is_array()) CheckArray(value, schema, place);
    if (value.is_number()) CheckBounds(value.get<double>(), schema, "imum", place, "be", "");
    if (value.is_string()) {
      const auto length = std::ranges::count_if(value.get_ref<const std::string&>(),
                                                [](char byte) { return (byte & 0xC0) != 0x80; });
      CheckBounds(static_cast<double>(length), schema, "Length", place, "have", " characters");
    }
  }

  std::string Complaint() const { return fmt::format("{}", fmt::join(faults_, "; ")); }

 private:
  static std::string Shown(const Json& value) {
    constexpr size_t kLongestBytes = 120;
    std::string text = PrintJson(value);
    if (text.size() <= kLongestBytes) return text;
    return std::string(Utf8Prefix(text, kLongestBytes)) + "...";
  }

  void Fault(const std::string& place, const std::string& fault) {
    constexpr size_t kMostFaults = 4;
    if (faults_.size() == kMostFaults) return;
    faults_.push_back((place.empty() ? "the reply" : place) + " " + fault);
  }

  bool CheckType(Json& value, const Json& schema, const std::string& place) {
    const Json& types = At(schema, "type");
    // A single type iterates as a list of one.
    // NOLINTNEXTLINE(modernize-use-ranges)
    const auto type = std::find_if(types.begin(), types.end(), [&](const Json& name) {
      return HasType(value, name.get<std::string>());
    });
    if (type == types.end()) {
      if (types.is_null()) return true;
      Fault(place, fmt::format("must be of type {}, not {}", Shown(types), Shown(value)));
      return false;
    }
    if (TextAt(*type, "") != "integer") return true;
    // Read as an int, a larger one would wrap round and might pass for a real shot.
    const double largest = schema.contains("maximum") ? 9e15 : std::numeric_limits<int>::max();
    if (std::abs(value.get<double>()) > largest) {
      Fault(place, "is out of range");
      return false;
    }
    value = static_cast<int64_t>(value.get<double>());
    return true;
  }

  void CheckBounds(double found, const Json& schema, const std::string& suffix,
                   const std::string& place, const char* verb, const char* unit) {
    const auto fault = [&](const char* side, const Json& bound) {
      Fault(place,
            fmt::format("must {} at {} {}{}, not {}", verb, side, Shown(bound), unit, found));
    };
    const Json& least = At(schema, "min" + suffix);
    const Json& most = At(schema, "max" + suffix);
    if (least.is_number() && found < least.get<double>()) fault("least", least);
    if (most.is_number() && found > most.get<double>()) fault("most", most);
  }

  void CheckArray(Json& array, const Json& schema, const std::string& place) {
    CheckBounds(static_cast<double>(array.size()), schema, "Items", place, "have", " items");
    if (!schema.contains("items")) return;
    for (size_t i = 0; i < array.size(); ++i) {
      Check(array[i], schema["items"], fmt::format("{}[{}]", place, i));
    }
  }

  void CheckObject(Json& object, const Json& schema, const std::string& place) {
    for (const Json& name : At(schema, "required")) {
      if (!object.contains(name.get<std::string>())) Fault(place, "lacks the key " + Shown(name));
    }
    const Json& properties = At(schema, "properties");
    for (const auto& [name, value] : object.items()) {
      const Json& rule =
          properties.contains(name) ? properties[name] : At(schema, "additionalProperties");
      if (rule.is_object()) {
        Check(value, rule, fmt::format("{}{}{}", place, place.empty() ? "" : ".", name));
      } else if (rule.is_boolean() && !rule.get<bool>()) {
        Fault(place, "must not have the key " + Shown(name));
      }
    }
  }

  std::vector<std::string> faults_;
};
// NOLINTEND(misc-no-recursion)

// The last that fits the schema, since drafts and examples come first.
Verdict JudgeObjects(std::vector<Json>& objects, const Question& question) {
  const Json schema = ParseJson(question.schema);
  if (!schema.is_object()) throw std::logic_error("the schema " + question.name + " is not JSON");
  std::string first_complaint;
  for (; !objects.empty(); objects.pop_back()) {
    Json& object = objects.back();
    Validator validator;
    validator.Check(object, schema, "");
    if (validator.Complaint().empty()) {
      const std::string complaint = question.check ? question.check(object) : "";
      return {complaint.empty() ? PrintJson(object) : "", complaint};
    }
    if (first_complaint.empty()) first_complaint = validator.Complaint();
  }
  return {"", first_complaint};
}

}  // namespace

Verdict JudgeReply(const Reply& reply, const Question& question) {
  std::vector<Json> objects;
  if (Json whole = ParseJson(reply.text); whole.is_object()) {
    objects.push_back(std::move(whole));
  } else if (reply.ending == Reply::Ending::kCutOff) {
    return {"", "the reply was cut off before its end"};
  } else {
    objects = ObjectsIn(WithoutThoughts(reply.text));
  }
  if (!objects.empty()) return JudgeObjects(objects, question);
  return {"", Trim(reply.text).empty() ? "the reply is empty" : "the reply is not a JSON object"};
}

}  // namespace cineloom
