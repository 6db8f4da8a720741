#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inputs/job_study.h"
#include "inputs/known_keys.h"
#include "schema/job.pb.h"

namespace cineloom {

// What a job file asks for. Paths are absolute; absent keys stay empty.
struct Job {
  std::vector<std::filesystem::path> films;
  // More folders to search for the films' subtitles and descriptions.
  std::vector<std::filesystem::path> subtitles;
  // For the films whose entry in a film list does not say.
  TrackChoices tracks;
  std::filesystem::path archives;
  std::filesystem::path out;
  std::vector<Instruction> instructions;
  // The file that they were read from, if they are not in the job file.
  std::filesystem::path instruction_list;
  std::string profile;
  std::vector<std::string> stages;
  std::string llm;
  // For messages about those two names, such as "job.yaml, line 3: ".
  std::string profile_place;
  std::string llm_place;
  std::optional<double> budget_usd;
  StudyRequest study;
  // The editor's settings, named as its flags are. The caller checks them.
  std::map<std::string, std::string> editor;
};

// Checks keys and types, and throws Error(kUsage). The caller checks which keys go together, and
// the names in profile, stages and llm. Without `editor_keys`, it checks those too.
Job ReadJobFile(const std::filesystem::path& given, KnownNames editor_keys = {});

}  // namespace cineloom
