#include "pipeline/senses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "networks/session.h"
#include "perceive/ambience.h"
#include "perceive/cut_sense.h"
#include "perceive/face_sense.h"
#include "perceive/listen.h"
#include "perceive/object_sense.h"
#include "perceive/scenery_sense.h"
#include "perceive/text_sense.h"
#include "pipeline/provenance.h"
#include "schema/stages.h"
#include "weights/toolkit.h"

namespace cineloom {
namespace {

struct Sense {
  std::string_view name;
  std::string_view stage;
  int version = 0;
  std::vector<std::string> roles;
  std::vector<std::string_view> builds_on;
  // Fields of Observed.
  std::vector<int> tables;
};

// Each comes after those that it builds on.
const std::vector<Sense>& Senses() {
  using O = Observed;
  // clang-format off
  static const std::vector<Sense> senses{
      {kSpeechSense, kListenStage, kSpeechVersion, {"voice_activity"}, {}, {O::kSpeechFieldNumber}},
      {kAmbienceSense, kListenStage, kAmbienceVersion, {}, {}, {O::kAmbienceFieldNumber}},
      {kVoicesSense, kListenStage, kVoicesVersion, {"voiceprint"}, {kSpeechSense},
       {O::kVoicesFieldNumber}},
      {kTranscriptSense, kListenStage, kTranscriptVersion, {"speech_to_text"}, {kSpeechSense},
       {O::kTranscriptFieldNumber}},
      {kFacesSense, kWatchStage, kFacesVersion, {"face_detection", "face_recognition"}, {},
       {O::kFacesFieldNumber, O::kFaceSearchTicksFieldNumber, O::kPortraitsFieldNumber}},
      {kLipsSense, kWatchStage, kLipsVersion, {"lip_activity"}, {kSpeechSense, kFacesSense},
       {O::kLipsFieldNumber}},
      {kObjectsSense, kWatchStage, kObjectsVersion, {"object_detection", "body_recognition"}, {},
       {O::kObjectsFieldNumber}},
      {kScenerySense, kWatchStage, kSceneryVersion, {"scenery"}, {}, {O::kSceneryFieldNumber}},
      {kTextSense, kWatchStage, kTextVersion, {"text_detection", "text_recognition"}, {},
       {O::kTextFieldNumber}},
      {kCutsSense, kWatchStage, kCutsVersion, {"shot_detection"}, {}, {O::kCutsFieldNumber}}};
  // clang-format on
  return senses;
}

auto Find(std::string_view name) { return std::ranges::find(Senses(), name, &Sense::name); }

bool Uses(const Layer& layer, const std::string& role) {
  return layer.weights().find(role + "=") != std::string::npos;
}

bool CanRun(const Sense& sense, const Toolkit& toolkit) {
  // It needs no weights, but is worth its decode only where speech is sought as well.
  if (sense.name == kAmbienceSense) return toolkit.has_voice_activity();
  return sense.name == kLipsSense || ModelFor(toolkit, sense.roles[0]) != nullptr;
}

std::string SettingsOf(const Sense& sense, const Toolkit& toolkit) {
  if (sense.name == kLipsSense && !toolkit.has_lip_activity()) return "by=mouth_motion";
  if (sense.name != kFacesSense) return "";
  return fmt::format("searches_per_second={} side={}", toolkit.face_searches_per_second(),
                     toolkit.face_search_side());
}

void AddToKey(const Model& model, KeyBuilder& key) {
  key.Add(model.digest())
      .Add(fmt::format("{} {} {} {} {} {} {}", model.width(), model.height(), model.bgr(),
                       model.mean(), model.deviation(), model.landmarks(), model.threshold()));
}

void Forget(const Sense& sense, Memory& memory) {
  for (const int table : sense.tables) {
    Observed::GetReflection()->ClearField(memory.mutable_observed(),
                                          Observed::descriptor()->FindFieldByNumber(table));
  }
  auto& layers = *memory.mutable_provenance();
  layers.erase(std::ranges::remove(layers, sense.name, &Layer::sense).begin(), layers.end());
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): as deep as senses build on each other.
std::optional<Layer> SenseLayer(std::string_view name, const std::string& fingerprint,
                                const Toolkit& toolkit) {
  const Sense& sense = *Find(name);
  if (!CanRun(sense, toolkit)) return std::nullopt;
  KeyBuilder inputs;
  inputs.Add(ProbeLayer(fingerprint).key()).Add(name);
  for (const std::string_view base : sense.builds_on) {
    const std::optional<Layer> layer = SenseLayer(base, fingerprint, toolkit);
    if (!layer) return std::nullopt;
    inputs.Add(layer->key());
  }
  std::vector<std::string> weights;
  for (const std::string& role : sense.roles) {
    const Model* model = ModelFor(toolkit, role);
    if (model == nullptr) continue;
    AddToKey(*model, inputs);
    weights.push_back(fmt::format("{}={}:{}", role, model->name(), model->digest()));
  }
  Layer layer = MakeLayer(sense.stage, sense.version, SettingsOf(sense, toolkit), inputs);
  layer.set_sense(name);
  layer.set_weights(fmt::to_string(fmt::join(weights, " ")));
  if (!sense.roles.empty()) layer.mutable_software()->append(", " + OnnxRuntimeVersion());
  return layer;
}

const Layer* StoredLayer(std::string_view sense, const Memory& memory) {
  const auto layer = std::ranges::find(memory.provenance(), sense, &Layer::sense);
  return layer == memory.provenance().end() ? nullptr : &*layer;
}

bool HasUsedRole(const std::string& role, const Memory& memory) {
  return std::ranges::any_of(memory.provenance(),
                             [&](const Layer& layer) { return Uses(layer, role); });
}

std::vector<std::string> MissingSenses(const std::string& fingerprint, const Toolkit& toolkit,
                                       const Memory& old,
                                       const std::function<bool()>& has_subtitles) {
  std::vector<std::string> missing;
  const auto is_missing = [&](std::string_view name) {
    return std::ranges::count(missing, name) > 0;
  };
  const auto is_current = [&](std::string_view name) {
    const std::optional<Layer> layer = SenseLayer(name, fingerprint, toolkit);
    return layer && HasLayer(old, *layer);
  };
  // A user who leaves out --profile has not asked to undo what `full` found.
  const bool keeps_all = toolkit.by_default() && StoredLayer(kCutsSense, old) != nullptr;
  bool decodes = !HasLayer(old, WatchLayer(fingerprint));
  for (const Sense& sense : Senses()) {
    if (!SenseLayer(sense.name, fingerprint, toolkit)) continue;
    // Lips are rows of the faces, so the two are made together.
    const bool new_faces = sense.name == kLipsSense && is_missing(kFacesSense);
    const bool richer = std::ranges::any_of(sense.roles, [&](const std::string& role) {
      return ModelFor(toolkit, role) == nullptr && HasUsedRole(role, old);
    });
    const Layer* stored = StoredLayer(sense.name, old);
    const bool kept = keeps_all && stored != nullptr && stored->version() == sense.version;
    if (!new_faces && (is_current(sense.name) || richer || kept)) continue;
    if (sense.name == kTranscriptSense && has_subtitles()) continue;
    if (sense.name == kLipsSense && !new_faces) {
      if (!is_current(kFacesSense)) continue;
      missing.emplace_back(kFacesSense);
    }
    missing.emplace_back(sense.name);
    decodes |= sense.stage == kWatchStage;
  }
  if (decodes) missing.emplace_back(kShotsSense);
  return missing;
}

void RestartSense(std::string_view sense, const Toolkit& toolkit, Memory& memory) {
  if (sense == kShotsSense) return;
  Forget(*Find(sense), memory);
  if (sense == kFacesSense) Forget(*Find(kLipsSense), memory);
  if (std::optional<Layer> layer = SenseLayer(sense, memory.film().fingerprint(), toolkit))
    *memory.add_provenance() = *std::move(layer);
  Likeness& likeness = *memory.mutable_observed()->mutable_likeness();
  if (sense == kVoicesSense) likeness.set_voice(toolkit.voiceprint().threshold());
  if (sense == kFacesSense) likeness.set_face(toolkit.face_recognition().threshold());
  if (sense == kObjectsSense) likeness.set_body(toolkit.body_recognition().threshold());
  if (sense == kScenerySense) likeness.set_scenery(toolkit.scenery().threshold());
}

void ForgetSound(Memory& memory) {
  for (const Sense& sense : Senses()) {
    if (sense.stage == kListenStage || std::ranges::count(sense.builds_on, kSpeechSense) > 0)
      Forget(sense, memory);
  }
}

void SortLayers(Memory& memory) {
  const auto place = [](const Layer* layer) {
    return std::tuple(std::ranges::find(kStages, layer->stage()), !layer->sense().empty(),
                      Find(layer->sense()));
  };
  auto& layers = *memory.mutable_provenance();
  std::stable_sort(layers.pointer_begin(), layers.pointer_end(),
                   [&](const Layer* a, const Layer* b) { return place(a) < place(b); });
}

}  // namespace cineloom
