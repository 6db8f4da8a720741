#include "pipeline/provenance.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/version.h"
#include "inputs/sidecars.h"
#include "media/picture.h"
#include "media/probe.h"
#include "memory/events.h"
#include "memory/link_shots.h"
#include "memory/link_text.h"
#include "perceive/shot_detector.h"
#include "perceive/watch.h"
#include "schema/job.pb.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

// The software is recorded but is no part of the key: an upgrade must not redo a corpus by itself.
Layer MakeLayer(std::string_view stage, int version, const std::string& settings,
                KeyBuilder inputs) {
  Layer layer;
  layer.set_stage(stage);
  layer.set_version(version);
  layer.set_settings(settings);
  layer.set_key(inputs.Add(stage).Add(version).Add(settings).Finish());
  layer.set_software(fmt::format("cineloom {}, {}", Version(), LibavVersion()));
  return layer;
}

}  // namespace

Layer ProbeLayer(const std::string& fingerprint) {
  return MakeLayer(kProbeStage, kProbeVersion, "", KeyBuilder().Add(fingerprint));
}

Layer WatchLayer(const std::string& fingerprint) {
  return MakeLayer(kWatchStage, kWatchVersion,
                   fmt::format("profile=fast detector={} shots={} key_frame_side={}",
                               kShotDetectorVersion, kLinkShotsVersion, kKeyFrameSide),
                   KeyBuilder().Add(ProbeLayer(fingerprint).key()));
}

Layer LinkLayer(const std::string& fingerprint, const FilmEntry& film, const Sidecars& sidecars) {
  KeyBuilder inputs;
  inputs.Add(WatchLayer(fingerprint).key()).Add(SidecarsKey(sidecars));
  inputs.Add(film.path()).Add(film.id()).Add(film.title()).Add(film.year());
  inputs.Add(film.series()).Add(film.season()).Add(film.episode());
  return MakeLayer(kLinkStage, kLinkTextVersion, fmt::format("events={}", kEventsVersion), inputs);
}

bool HasLayer(const Memory& memory, const Layer& layer) {
  return std::ranges::any_of(memory.provenance(), [&](const Layer& stored) {
    return stored.stage() == layer.stage() && stored.key() == layer.key();
  });
}

}  // namespace cineloom
