#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "llm/language_model.h"

// Shows videos and sound to a judge, in the form that its server takes. docs/llm.md describes it.

namespace cineloom {

struct Exhibit {
  enum class Kind {
    kVideo,  // The whole file for Gemini, and frames without sound for other servers.
    kSound,  // The file's sound track, as MP3.
  };

  std::filesystem::path path;
  Kind kind = Kind::kVideo;
  // The text that comes before it, such as "Source video:"; may be empty.
  std::string label;
  // Whether the question is pointless without it.
  bool needed = true;
};

// An exhibit that the judge did not get.
struct MissedExhibit {
  enum class Cause {
    kNoFile,
    kUnreadable,
    kNoSoundTrack,
    kBlindJudge,  // It takes too few pictures, or none.
    kDeafJudge,   // Its server refuses sound.
  };

  Exhibit exhibit;
  Cause cause = Cause::kNoFile;
  // For reports.
  std::string reason;
};

struct JudgeAnswer {
  // False if a needed exhibit was missed. `answer.text` then holds the reason.
  bool asked = false;
  Answer answer;
  std::vector<MissedExhibit> missed;
};

// Asks `question` with the exhibits, in their order, before its own parts. If the server refuses
// sound that is not needed, or finds the frames too many, it asks again with less. Nothing is
// encoded or uploaded for a cached reply. Throws what LanguageModel::Ask throws.
JudgeAnswer AskJudge(LanguageModel& model, const Question& question,
                     const std::vector<Exhibit>& exhibits);

// False too for a file that is missing or cannot be read.
bool HasSoundTrack(const std::filesystem::path& video);

}  // namespace cineloom
