#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

// Lenient reading of JSON that others wrote. For this layer's source files only.

namespace cineloom {

using Json = nlohmann::ordered_json;

// Nothing that we read is nested deeper, and copying or printing a value recurses.
inline constexpr int kDeepestJson = 64;

// Null if `text` is not JSON, or is nested too deeply.
Json ParseJson(std::string_view text);

// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string PrintJson(const Json& value);

// What lies at a path such as "choices/0/message"; null if nothing does.
const Json& At(const Json& root, std::string_view path);

// Empty unless a string is there.
std::string TextAt(const Json& root, std::string_view path);

// 0 unless a number from 0 to a billion is there.
int CountAt(const Json& root, std::string_view path);

}  // namespace cineloom
