#pragma once

#include <array>
#include <string_view>

// The stages' names, as users type them and archives store them.

namespace cineloom {

inline constexpr std::string_view kProbeStage = "probe";
inline constexpr std::string_view kListenStage = "listen";
inline constexpr std::string_view kWatchStage = "watch";
inline constexpr std::string_view kLinkStage = "link";
inline constexpr std::string_view kDescribeStage = "describe";
inline constexpr std::string_view kNarrateStage = "narrate";
inline constexpr std::string_view kIndexStage = "index";
inline constexpr std::string_view kPlanStage = "plan";
inline constexpr std::string_view kRenderStage = "render";
inline constexpr std::string_view kScoreStage = "score";

inline constexpr std::array kStages{kProbeStage,    kListenStage,  kWatchStage, kLinkStage,
                                    kDescribeStage, kNarrateStage, kIndexStage, kPlanStage,
                                    kRenderStage,   kScoreStage};

}  // namespace cineloom
