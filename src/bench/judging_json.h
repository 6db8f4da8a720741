#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// The official scorers are written in Python, and their scores depend on how it reads a value.

namespace cineloom::judging {

using Json = nlohmann::ordered_json;

// Nothing unless all of `text` is one JSON value.
std::optional<Json> ParseStrictly(std::string_view text);

// For a judge's replies. Python also takes NaN, Infinity and lone surrogates.
std::optional<Json> ParseAsPython(std::string_view text);

// Why ParseStrictly gives nothing, and where.
std::string ParseFault(std::string_view text);

// A user's file. Throws Error(kBadInput).
Json ReadJsonFile(const std::filesystem::path& path);

// Null if `object` is no object, or has no such member.
const Json& Member(const Json& object, std::string_view key);

// Python's str.strip, which knows the white space of all scripts.
std::string_view Stripped(std::string_view text);

// The same, with each run of white space inside as one space.
std::string Collapsed(std::string_view text);

// Python's str: "True", "None", "1.0".
std::string AsText(const Json& value);

// The stripped AsText of a member; empty if there is none.
std::string MemberText(const Json& object, std::string_view key);

// Python's float, of numbers, booleans and numeric strings. Never NaN.
std::optional<double> AsNumber(const Json& value);

// Python's bool.
bool IsTruthy(const Json& value);

// The first member of those names that IsTruthy, or null.
const Json& FirstTruthy(const Json& object, std::initializer_list<std::string_view> keys);

// Of those that are numbers, summed in their order; null if none is.
Json MeanOfNumbers(std::span<const Json> values);

// Null stays null.
Json RoundedOrNull(const Json& value, int places);

// On one line, or indented by two spaces.
std::string Compact(const Json& value);
std::string Indented(const Json& value);

// Between ranks. Unlike JSON text, this carries paths that are not UTF-8.
std::string Packed(const Json& value);
Json Unpacked(const std::string& bytes);

}  // namespace cineloom::judging
