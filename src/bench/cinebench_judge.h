#pragma once

#include <filesystem>
#include <string>

#include "bench/cinebench_marks.h"

namespace cineloom {
class LanguageModel;
}

namespace cineloom::cinebench {

// Shows the model frames and subtitles of the video in the folder `edit`. `prompt` is the text of
// configs/prompts/judge.txt. Throws what LanguageModel::Ask throws.
Judgement JudgeEdit(LanguageModel& model, const std::string& prompt, const std::string& instruction,
                    const std::filesystem::path& edit);

}  // namespace cineloom::cinebench
