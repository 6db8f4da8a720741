#pragma once

#include <array>
#include <string>

#include "bench/judging_json.h"

// A sample's checklist, and the scores of its answers.

namespace cineloom::judging::ave {

// In the order of asking.
inline constexpr auto kModalities = std::to_array<const char*>({"audio", "video", "general"});

// A list of them, each with every field in its one spelling. Throws Error(kBadInput).
Json NormalQuestions(const Json& written);

// "joint", "video_only", "audio_only" or "speech".
std::string EditCategory(const Json& checklist);

// The member `evaluation` of llm_evaluation.json. `replies` has the valid reply for each modality.
// The questions of any other are unanswered, and each score that they belong to is null.
Json EvaluateChecklist(const Json& questions, const Json& replies, const std::string& edit_type);

// Editing Intent and the three dimensions, each overall, for video and for audio. All are null for
// a null `evaluation`.
Json ChecklistMetrics(const Json& evaluation);

}  // namespace cineloom::judging::ave
