#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cineloom {

// Takes a time such as 01:02:03,450 from the front of `text`, in milliseconds. Hours and fraction
// may be missing, any part may be short, and the fraction may follow a comma, dot or colon.
std::optional<int64_t> TakeLooseClock(std::string_view& text);

// The same, but only with the digits that WebVTT demands.
std::optional<int64_t> TakeWebVttClock(std::string_view& text);

}  // namespace cineloom
