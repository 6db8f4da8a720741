#include "timeline/shared_json.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace cineloom {

SharedJson ShareJson(nlohmann::ordered_json json) {
  return std::make_shared<const nlohmann::ordered_json>(std::move(json));
}

}  // namespace cineloom
