#include "bench/ave_samples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom::judging::ave {
namespace {

namespace fs = std::filesystem;

std::string NameOfStem(std::string stem) {
  const size_t gap = stem.rfind('_');
  if (gap != std::string::npos && IsAllDigits(stem.substr(gap + 1))) stem[gap] = '.';
  return stem;
}

std::string CategoryOfInstruction(const Json& instruction) {
  std::string label = AsciiLower(Stripped(
      AsText(FirstTruthy(instruction, {"category_label", "taxonomy_label", "task_category",
                                       "category_type", "objective_category", "category"}))));
  std::ranges::replace(label, '_', '-');
  if (label == "audio" || label == "audio-only") return "audio-only";
  if (label == "video" || label == "video-only") return "video-only";
  return label == "speech" || label == "speech-editing" ? "speech" : "joint";
}

std::string FirstText(const Json& object, std::initializer_list<std::string_view> keys,
                      const std::string& otherwise = "") {
  const Json& value = FirstTruthy(object, keys);
  return value.is_null() ? otherwise : AsText(value);
}

Json IdentityOf(const Sample& sample, const Json& record, const std::string& model_name) {
  const Json instruction =
      Member(record, "instruction").is_object() ? record["instruction"] : Json::object();
  const Json& index = Member(record, "instruction_index");
  const std::string id = model_name + "/" + sample.name;
  return {{"id", id},
          {"sample_id", id},
          {"instruction_id", instruction.value("instruction_id", instruction.value("id", index))},
          {"model_name", model_name},
          {"case_name", FirstText(record, {"task"}, sample.source.stem())},
          {"source_video_path", sample.source.native()},
          {"edited_video_path", sample.edited.native()},
          {"src_video_name", sample.source.filename().native()},
          {"edited_video_name", sample.edited.filename().native()},
          {"source_caption", FirstText(sample.checklist, {"caption"})},
          {"edit_prompt", FirstText(instruction, {"prompt_en", "prompt"},
                                    FirstText(record, {"prompt_en", "prompt"}))},
          {"prompt_index", index},
          {"prompt_path", sample.instruction_file.native()},
          {"instruction", instruction},
          {"category", sample.category},
          {"checklist_path", sample.checklist_file.native()}};
}

// Fills in as much as it can before it throws.
void OpenSample(const fs::path& root, Json& record, Sample& sample) {
  record = ReadJsonFile(sample.instruction_file);
  const std::string video = FirstText(record, {"video"});
  if (video.empty())
    throw Error(ErrorKind::kBadInput, Printable(sample.instruction_file) + " names no \"video\"");
  sample.source = root / "videos" / video;
  if (FileExists(sample.checklist_file)) sample.checklist = ReadJsonFile(sample.checklist_file);
  std::vector<std::string> missing;
  for (const fs::path& path : {sample.source, sample.edited, sample.checklist_file}) {
    if (!FileExists(path)) missing.push_back(Printable(path));
  }
  if (!missing.empty())
    throw Error(ErrorKind::kBadInput, fmt::format("there is no {}", fmt::join(missing, ", nor ")));
}

Sample ReadSample(const fs::path& root, const fs::path& file, const std::string& model_name) {
  Sample sample;
  sample.stem = file.stem();
  sample.name = NameOfStem(sample.stem);
  sample.instruction_file = file;
  sample.checklist_file = root / "checklists" / (sample.stem + "_checklist.json");
  sample.edited = root / "edited_videos" / (sample.stem + ".mp4");
  Json record;
  try {
    OpenSample(root, record, sample);
  } catch (const Error& error) {
    sample.fault = error.what();
  }
  sample.category = CategoryOfInstruction(Member(record, "instruction"));
  sample.identity = IdentityOf(sample, record, model_name);
  return sample;
}

}  // namespace

std::vector<Sample> ReadSamples(const fs::path& root, const std::string& model_name) {
  for (const char* folder : {"edit_instructions", "videos", "checklists", "edited_videos"}) {
    if (IsFolder(root / folder)) continue;
    throw Error(ErrorKind::kUsage,
                fmt::format("there is no folder {}; AVE-Compass's input holds edit_instructions, "
                            "videos, checklists and edited_videos",
                            Printable(root / folder)));
  }
  std::vector<Sample> samples;
  std::set<std::string> names;
  for (const fs::path& file : ListFolder(root / "edit_instructions")) {
    if (file.extension() != ".json" || file.filename().native().starts_with('.')) continue;
    Sample& sample = samples.emplace_back(ReadSample(root, file, model_name));
    sample.is_twin = !names.insert(sample.name).second;
    if (sample.is_twin)
      sample.fault = Printable(file) + " gives the same id as an earlier file; rename one of them";
  }
  if (samples.empty())
    throw Error(ErrorKind::kUsage, Printable(root / "edit_instructions") + " holds no .json file");
  return samples;
}

const Json& Routing() {
  static const Json routing{
      {"audio-only", {"av_sync", "audio_aesthetic", "videoclip_video_similarity"}},
      {"video-only",
       {"video_aesthetic", "subject_consistency", "motion_smoothness", "audio_similarity"}},
      {"joint",
       {"av_sync", "video_aesthetic", "subject_consistency", "motion_smoothness",
        "audio_aesthetic"}},
      {"speech",
       {"lip_sync", "av_sync", "video_aesthetic", "subject_consistency", "motion_smoothness",
        "audio_aesthetic", "speech_quality"}}};
  return routing;
}

bool IsRouted(const std::string& category, std::string_view metric) {
  return std::ranges::count(Routing().at(category), Json(metric)) > 0;
}

}  // namespace cineloom::judging::ave
