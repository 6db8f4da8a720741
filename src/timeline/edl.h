#pragma once

#include <string>
#include <vector>

#include "timeline/conform.h"

namespace cineloom {

// CMX3600 lists. One holds 999 events at most, so a longer edit goes on in the next.
std::vector<std::string> FormatEdls(const Conform& conform);

}  // namespace cineloom
