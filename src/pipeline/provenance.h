#pragma once

#include <string>
#include <vector>

#include "base/hash.h"
#include "schema/memory.pb.h"

// The layers of an archive, and the keys that decide when each must be made again.

namespace cineloom {

class FilmEntry;
struct Sidecars;

// The software is recorded but is no part of the key: an upgrade must not redo a corpus by itself.
Layer MakeLayer(std::string_view stage, int version, const std::string& settings,
                KeyBuilder inputs);

// The streams, frame index and embedded subtitles.
Layer ProbeLayer(const std::string& fingerprint);

// What comes from the picture without weights: frame times, bars, shots and key frames.
Layer WatchLayer(const std::string& fingerprint);

// The rest: names, lines, events, characters and speakers.
Layer LinkLayer(const std::string& fingerprint, const FilmEntry& film, const Sidecars& sidecars,
                const std::vector<std::string>& more_inputs, const std::string& more_settings);

// Whether `memory` has a layer of that stage and key.
bool HasLayer(const Memory& memory, const Layer& layer);

}  // namespace cineloom
