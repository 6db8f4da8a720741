#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/input_node.h"

namespace cineloom {

// The file's JSON values: one, or several as in JSON Lines. Comments and spare commas are allowed.
std::vector<InputNode> ParseJsonInput(const TextFile& file);

// For a strict parser: the file's text with spaces for its comments and spare commas. Fails if it
// nests too deeply or has too many values.
std::string PlainJsonOf(const TextFile& file);

// For formats in which a value's type matters. Visits each of the file's values with its line, or
// the items of one that is an array. A file's only value may also hold them as `wrapper`.
void VisitJsonRecords(const TextFile& file, std::string_view wrapper,
                      const std::function<void(const nlohmann::ordered_json&, int line)>& visit);

}  // namespace cineloom
