#pragma once

#include <string>

#include "schema/memory.pb.h"

// The layers of an archive, and the keys that decide when each must be made again.

namespace cineloom {

class FilmEntry;
struct Sidecars;

// The streams, frame index and embedded subtitles.
Layer ProbeLayer(const std::string& fingerprint);

// All that comes from the picture: frame times, bars, shots and key frames.
Layer WatchLayer(const std::string& fingerprint);

// The rest: names, lines, cast and events.
Layer LinkLayer(const std::string& fingerprint, const FilmEntry& film, const Sidecars& sidecars);

// Whether `memory` has a layer of that stage and key.
bool HasLayer(const Memory& memory, const Layer& layer);

}  // namespace cineloom
