#pragma once

#include <nlohmann/json_fwd.hpp>

namespace cineloom {

class Memory;

// What `cineloom inspect --json` prints, with times in seconds.
nlohmann::ordered_json MemoryToJson(const Memory& memory);

}  // namespace cineloom
