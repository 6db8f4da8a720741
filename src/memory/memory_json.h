#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace cineloom {

class Memory;

// What `cineloom inspect --json` prints, with times in seconds.
nlohmann::ordered_json MemoryToJson(const Memory& memory);

// An empty text stands for one that is not known.
nlohmann::ordered_json OrNull(const std::string& text);

}  // namespace cineloom
