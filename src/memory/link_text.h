#pragma once

#include <string>
#include <vector>

namespace cineloom {

class Memory;
class Track;
struct BitmapTrack;
struct Sidecars;

// Raise it when the same files would give another result.
inline constexpr int kLinkTextVersion = 1;

// Adds the tracks and cues of the sidecars and the senses to the embedded ones, picks the dialogue,
// reads the cast and fills the lines and characters. `memory` comes with its film, audio language
// and embedded tracks. A sidecar that cannot be used leaves a notice, and the rest goes on.
// `pictures` is the track whose text is in the memory's observations, if there is one.
void LinkText(const Sidecars& sidecars, Memory& memory, const BitmapTrack* pictures = nullptr);

// Whether the probe gave the track, and not the link.
bool IsFromProbe(const Track& track);

// For each file beside the film, and each stream of text in it, that gives all its dialogue: the
// language that it states, or an empty one.
std::vector<std::string> TextSubtitleLanguages(const Sidecars& sidecars, const Memory& memory);

inline constexpr int kAskedLanguageRank = 0;

// Lower is better: the language asked for, the spoken one, English, one that is not known, any
// other.
int LanguageRank(const std::string& language, const Memory& memory);

}  // namespace cineloom
