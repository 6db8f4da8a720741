#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bench/coinve_checklist.h"
#include "bench/judging_outputs.h"

namespace cineloom::judging::coinve {

// What a batch's answers rest on. An empty key is unknown, and agrees with any other.
struct BatchKeys {
  std::string judge;
  std::string videos;
};

// "CASE.TYPE", which also names the batch's reply cache.
std::string BatchName(const Case& one, const QuestionType& type);

// The files of one checklist in the output folder: what an earlier run left, and what this writes.
class ResultFolder {
 public:
  // The checklist, which was read from `input`, must outlive this.
  ResultFolder(std::filesystem::path out, const std::filesystem::path& input, Checklist& checklist);

  // Copies into the checklist the answers of the _evaluated file, unless their question, judge or
  // videos have changed. `keys` are by BatchName. Gives notes, and throws Error(kUsage).
  std::vector<std::string> Resume(const std::map<std::string, BatchKeys>& keys);

  // Writes every file, and gives the scores for a terminal. `judge` is null if none was asked;
  // `errors` are this run's records.
  std::string Write(const Json& judge, std::vector<Json> errors, std::vector<Unanswered> unscored);

 private:
  std::filesystem::path File(std::string_view suffix) const;
  std::filesystem::path EvaluatedFile() const;
  void ResumeCase(int index, const Case& earlier, const Json& earlier_keys);
  void KeepEarlierErrors();

  std::filesystem::path out_;
  std::string stem_;
  Checklist& checklist_;
  Json provenance_;
  // Of each resumed answer: its case's, group's and own index.
  std::vector<Json> resumed_;
  int dropped_ = 0;
  std::vector<Json> earlier_errors_;
};

}  // namespace cineloom::judging::coinve
