#pragma once

#include <filesystem>

#include "bench/cinebench_marks.h"
#include "llm/client.h"
#include "pipeline/phase.h"

namespace cineloom {

inline constexpr std::string_view kJudgeAgent = "judge";

Outcome RunJudge(const JudgeUnit& unit, const Purse& purse);

// Has the judge review each compiled edit, and writes what it says into the marks.
class JudgePhase : public Phase {
 public:
  // `scores` is the folder that keeps the replies. `marks` must outlive this.
  JudgePhase(const Reasoner& reasoner, const std::filesystem::path& edits,
             const std::filesystem::path& scores, cinebench::Marks& marks);

  std::optional<Unit> Take() override { return std::nullopt; }
  std::optional<Unit> TakeErrand() override;

 private:
  double ShareOf(const Unit& /*unit*/) const override { return 1; }
  void Continue(const Unit& unit, const Outcome& outcome) override;
  void Release(const Unit& unit, const Outcome& outcome) override;

  JudgeUnit common_;
  std::vector<cinebench::Mark*> compiled_;
  int next_ = 0;
  int free_errands_ = 0;
};

}  // namespace cineloom
