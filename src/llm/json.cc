#include "llm/json.h"

#include "text/scan.h"

namespace cineloom {

Json ParseJson(std::string_view text) {
  bool too_deep = false;
  const auto watch = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    too_deep = too_deep || depth > kDeepestJson;
    return !too_deep;
  };
  Json value = Json::parse(text, watch, /*allow_exceptions=*/false);
  if (too_deep || value.is_discarded()) return nullptr;
  return value;
}

std::string PrintJson(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

const Json& At(const Json& root, std::string_view path) {
  static const Json nothing;
  const Json* value = &root;
  while (!path.empty()) {
    const std::string step(TakeField(path, '/'));
    if (value->contains(step)) {
      value = &value->at(step);
    } else if (value->is_array() && IsAllDigits(step) && DigitsValue(step) < std::ssize(*value)) {
      value = &value->at(DigitsValue(step));
    } else {
      return nothing;
    }
  }
  return *value;
}

std::string TextAt(const Json& root, std::string_view path) {
  const Json& value = At(root, path);
  return value.is_string() ? value.get<std::string>() : "";
}

int CountAt(const Json& root, std::string_view path) {
  const Json& value = At(root, path);
  const double count = value.is_number() ? value.get<double>() : 0;
  return count >= 0 && count <= 1e9 ? static_cast<int>(count) : 0;
}

}  // namespace cineloom
