#include "pipeline/toolkit_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "networks/lr_asd.h"
#include "networks/picture_embedder.h"
#include "networks/text_detector.h"
#include "networks/text_embedder.h"
#include "networks/text_recognizer.h"
#include "networks/transcriber.h"
#include "networks/transnet.h"
#include "networks/voice_detector.h"
#include "networks/voice_embedder.h"
#include "networks/yolox.h"
#include "networks/yunet.h"
#include "pipeline/job_spec.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

template <typename Wrapper>
void Load(const Model& model) {
  const Wrapper loaded(model);
}

std::vector<std::string> ModelNamesIn(const Toolkit& toolkit) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  Toolkit::GetReflection()->ListFields(toolkit, &fields);
  std::vector<std::string> names;
  for (const auto* field : fields) {
    if (field->message_type() == Model::descriptor())
      names.push_back(ModelFor(toolkit, std::string(field->name()))->name());
  }
  return names;
}

}  // namespace

void CheckModel(const std::string& role, const Model& model) {
  static const std::map<std::string, void (*)(const Model&)> loaders{
      {"voice_activity", Load<VoiceDetector>},     {"voiceprint", Load<VoiceEmbedder>},
      {"speech_to_text", Load<Transcriber>},       {"face_detection", Load<YuNet>},
      {"face_recognition", Load<PictureEmbedder>}, {"lip_activity", Load<LrAsd>},
      {"object_detection", Load<YoloX>},           {"body_recognition", Load<PictureEmbedder>},
      {"scenery", Load<PictureEmbedder>},          {"text_detection", Load<TextDetector>},
      {"text_recognition", Load<TextRecognizer>},  {"shot_detection", Load<TransNet>},
      {"text_embedding", Load<TextEmbedder>},      {"picture_embedding", Load<PictureEmbedder>},
      {"picture_query", Load<TextEmbedder>}};
  loaders.at(role)(model);
}

std::vector<std::string> DescribeToolkit(const Toolkit& toolkit) {
  std::vector<std::string> models = ModelNamesIn(toolkit);
  if (toolkit.has_face_detection() && toolkit.has_voice_activity() && !toolkit.has_lip_activity())
    models.emplace_back("mouth motion for lips");

  std::vector<std::string> notes;
  if (!models.empty() || !toolkit.lacks().empty()) {
    notes.push_back(
        fmt::format("using the profile {} with {}", toolkit.profile(),
                    models.empty() ? "no weights" : fmt::to_string(fmt::join(models, ", "))));
  }
  for (const Lack& lack : toolkit.lacks()) notes.push_back(lack.text());
  return notes;
}

void AddPlanningModels(JobSpec& spec) {
  if (!spec.stages.contains(kPlanStage)) return;
  const bool built_in = !spec.reasoner.servers().contains(kPlanStage);
  const Toolkit chosen = ChoosePlanningToolkit(spec.weights, /*entails=*/built_in);
  if (const std::vector<std::string> names = ModelNamesIn(chosen); !names.empty())
    spec.notes.push_back(fmt::format("planning with {}", fmt::join(names, ", ")));
  for (const Lack& lack : chosen.lacks()) spec.notes.push_back(lack.text());
  // What the analysis chose has been loaded, and makes the index.
  if (chosen.has_text_embedding() && !spec.toolkit.has_text_embedding())
    *spec.toolkit.mutable_text_embedding() = chosen.text_embedding();
  if (chosen.has_entailment()) *spec.toolkit.mutable_entailment() = chosen.entailment();
  spec.toolkit.mutable_lacks()->MergeFrom(chosen.lacks());
}

}  // namespace cineloom
