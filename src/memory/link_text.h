#pragma once

namespace cineloom {

class Memory;
struct Sidecars;

// Raise it when the same files would give another result.
inline constexpr int kLinkTextVersion = 1;

// Adds the tracks and cues of the sidecars and the senses to the embedded ones, picks the dialogue,
// reads the cast and fills the lines and characters. `memory` comes with its film, audio language
// and embedded tracks. A sidecar that cannot be used leaves a notice, and the rest goes on.
void LinkText(const Sidecars& sidecars, Memory& memory);

// Whether a file beside the film, or a stream in it, gives all its dialogue.
bool HasSubtitles(const Sidecars& sidecars, const Memory& memory);

}  // namespace cineloom
