#include "base/environment.h"

#include <cstdlib>

namespace cineloom {

std::string EnvironmentVariable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace cineloom
