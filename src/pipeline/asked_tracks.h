#pragma once

#include <string>

#include "inputs/sidecars.h"
#include "schema/memory.pb.h"

// What a change of --audio-lang, --subtitle-lang or --subtitle-offset does to an archive.

namespace cineloom {

class FilmUnit;
class Model;

// What the unit asks for, and for the rest what was asked of the memory before.
Asked AskedOf(const FilmUnit& unit, const Memory& memory);

// For a layer's settings. Empty if nothing is asked, so that such archives keep their keys.
std::string AskedSettings(const Asked& asked);

// Whether the film's packets must be read again, to bring the memory to `asked`.
bool NeedsNewProbe(const Asked& asked, const Memory& memory);

// Replaces all timed text, and what the memory's own probe found. What was heard stays, unless
// `probed` has another sound track.
void AdoptProbe(const Memory& probed, Memory& memory);

// Whether subtitles of text or pictures give the lines, so that speech need not be transcribed.
bool HasWrittenDialogue(const FilmUnit& unit, const Sidecars& sidecars, const Memory& memory);

// The unit's model for picture subtitles; null if it has none.
const Model* SubtitleRecognizerOf(const FilmUnit& unit);

}  // namespace cineloom
