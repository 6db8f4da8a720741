#include "pipeline/provenance.h"

#include <fmt/format.h>

#include <algorithm>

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

Layer ProbeLayer(const std::string& fingerprint) {
  return MakeLayer(kProbeStage, kProbeVersion, "", KeyBuilder().Add(fingerprint));
}

Layer WatchLayer(const std::string& fingerprint) {
  const std::string settings = fmt::format("detector={} shots={} key_frame_side={}",
                                           kShotDetectorVersion, kLinkShotsVersion, kKeyFrameSide);
  // Every profile shares this layer, but stored keys hold the name of the first.
  Layer layer = MakeLayer(kWatchStage, kWatchVersion, "profile=fast " + settings,
                          KeyBuilder().Add(ProbeLayer(fingerprint).key()));
  layer.set_settings(settings);
  return layer;
}

Layer LinkLayer(const std::string& fingerprint, const FilmEntry& film, const Sidecars& sidecars,
                const std::vector<std::string>& more_inputs, const std::string& more_settings) {
  KeyBuilder inputs;
  inputs.Add(WatchLayer(fingerprint).key()).Add(SidecarsKey(sidecars));
  inputs.Add(film.path()).Add(film.id()).Add(film.title()).Add(film.year());
  inputs.Add(film.series()).Add(film.season()).Add(film.episode());
  for (const std::string& input : more_inputs) inputs.Add(input);
  return MakeLayer(kLinkStage, kLinkTextVersion,
                   fmt::format("events={}{}", kEventsVersion, more_settings), inputs);
}

bool HasLayer(const Memory& memory, const Layer& layer) {
  return std::ranges::any_of(memory.provenance(), [&](const Layer& stored) {
    return stored.stage() == layer.stage() && stored.key() == layer.key();
  });
}

}  // namespace cineloom
