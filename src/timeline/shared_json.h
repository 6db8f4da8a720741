#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

namespace cineloom {

// JSON that never changes, and that a header can hold without the library's own.
using SharedJson = std::shared_ptr<const nlohmann::ordered_json>;

SharedJson ShareJson(nlohmann::ordered_json json);

}  // namespace cineloom
