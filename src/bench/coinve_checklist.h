#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bench/judging_json.h"
#include "bench/judging_prompts.h"

namespace cineloom::judging::coinve {

struct QuestionType {
  enum class Form { kYesOrNo, kChoice, kScore };

  std::string_view name;
  Form form;
  bool needs_source;
  PromptName prompt;
};

inline constexpr auto kQuestionTypes = std::to_array<QuestionType>({
    {"Single-TF", QuestionType::Form::kYesOrNo, false, {"coinve-single-tf", "Single-TF.txt"}},
    {"AB-MCQ", QuestionType::Form::kChoice, false, {"coinve-ab-mcq", "AB-MCQ.txt"}},
    {"Dual-TF", QuestionType::Form::kYesOrNo, true, {"coinve-dual-tf", "Dual-TF.txt"}},
    {"Score-MCQ", QuestionType::Form::kScore, true, {"coinve-score-mcq", "Score-MCQ-0-10.txt"}},
});

// A question of a known type.
struct Entry {
  const Json& operator[](std::string_view key) const { return Member(*json, key); }
  bool IsAnswered() const { return !(*this)["model_answer"].is_null(); }

  const QuestionType* type = nullptr;
  int group = 0;
  // Within its group.
  int index = 0;
  Json* json = nullptr;
};

struct Case {
  // As written, or else its index.
  Json id;
  // Differs from every other case's, and can name a file.
  std::string name;
  std::string source_video;
  // Empty without a folder of edited videos.
  std::filesystem::path edited_video;
  std::vector<Entry> entries;
  // Parts that could not be read, and questions of unknown types.
  std::vector<std::string> faults;
  std::vector<std::string> warnings;
};

// A checklist with every field that it was written with. Its entries point into it.
class Checklist {
 public:
  // With a folder of edited `videos`, each case gets its `edit_video`. Throws Error(kUsage).
  Checklist(const std::filesystem::path& path, const std::filesystem::path& videos);
  Checklist(const Checklist&) = delete;
  Checklist& operator=(const Checklist&) = delete;

  const std::vector<Case>& cases() const { return cases_; }
  const Json& CaseJson(int index) const { return records_[index]; }
  bool is_json_lines() const { return json_lines_; }

  // As a file of the form that it was read from.
  std::string Print() const;

 private:
  Json records_;
  bool json_lines_ = false;
  std::vector<Case> cases_;
};

}  // namespace cineloom::judging::coinve
