#pragma once

#include "bench/ave_samples.h"
#include "bench/benchmark.h"
#include "bench/judging_prompts.h"

// The two units that ask the judge about a sample. Each has a function that makes its input on
// rank 0, and one that runs it. Their outputs also say whether they `paid`.

namespace cineloom::judging::ave {

inline constexpr auto kPrompts =
    std::to_array<PromptName>({{"ave-checklist", "prompt_eval_restructured.md"},
                               {"ave-checklist-video", "prompt_eval_video_only.md"},
                               {"ave-checklist-audio", "prompt_eval_audio_only.md"},
                               {"ave-realism", "prompt_realism.md"}});

// `questions` are as NormalQuestions gives them.
Json ChecklistInput(const Sample& sample, const Json& questions, const JudgePrompts& prompts);

// Gives `error` if the checklist fails. Else it gives, by modality, the valid `replies`, and in
// `beyond` why the judge could not see or hear the others.
Json JudgeChecklist(const Json& input, const Workbench& bench);

Json RealismInput(const Sample& sample, const JudgePrompts& prompts);

// Gives `error`, or else as `evaluation` the content of realism_evaluation.json.
Json JudgeRealism(const Json& input, const Workbench& bench);

}  // namespace cineloom::judging::ave
