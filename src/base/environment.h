#pragma once

#include <string>

namespace cineloom {

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

}  // namespace cineloom
