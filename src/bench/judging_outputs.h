#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include "bench/judging_json.h"

// What both judged benchmarks write beside the official files.

namespace cineloom::judging {

// The local time, as strftime spells it.
std::string TimeNow(const char* pattern);

// Makes the folder too.
void PublishJson(const std::filesystem::path& path, const Json& value);

// Changes with the content of any of the files. Empty if one of them cannot be read.
std::string KeyOfFiles(std::initializer_list<std::filesystem::path> files);

// A file that says what earlier answers rest on. It is an empty object if there is none. Throws
// Error(kUsage) for one that is damaged or from a later release.
Json ReadProvenance(const std::filesystem::path& path);
void WriteProvenance(const std::filesystem::path& path, const Json& provenance);

struct Unanswered {
  std::string item;
  // Its id, and its words.
  std::string question;
  std::string text;
  std::string cause;
};

// One line for each cause, with how many questions it left unanswered.
std::vector<std::string> CountCauses(const std::vector<Unanswered>& questions);

// The content of scores.json, from which the report is made.
struct ScoreSheet {
  std::string benchmark;
  // As JudgePrompts::Record gives it; null if it is not known.
  Json judge;
  // By title. Each is a list of flat objects, of which the first names the columns.
  Json tables = Json::object();
  // The benchmark's own further members.
  Json more = Json::object();
  std::vector<Unanswered> unanswered;
};

// Writes `folder`/scores.json, and gives its first table, or its first few, for a terminal.
std::string WriteScoreSheet(const ScoreSheet& sheet, int tables_shown,
                            const std::filesystem::path& folder);

}  // namespace cineloom::judging
