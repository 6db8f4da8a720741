#pragma once

#include <vector>

#include "base/checkpoint.h"

// The senses of sound. `heard` is what FindSpeech gave, and a range is one of SplitSpeech's.

namespace cineloom {

class Film;
class Memory;
class Model;
class Observed;
class Range;

// Raise one with any change to what its function finds, so that archives are made again.
inline constexpr int kSpeechVersion = 1;
inline constexpr int kVoicesVersion = 1;
inline constexpr int kTranscriptVersion = 1;

// Fills `out.speech` for the whole film, and from the same decode `ambience->ambience`, if given.
void FindSpeech(const Memory& probed, const Model& voice_activity, Observed& out,
                const Checkpoint& checkpoint, Observed* ambience = nullptr);

// Fills `out.ambience` alone.
void FindAmbience(const Memory& probed, Observed& out, const Checkpoint& checkpoint);

// Units of work, of up to about two minutes of speech each. Their shares add up to 1.
std::vector<Range> SplitSpeech(const Film& film, const Observed& heard);

// Adds to `out.voices`: windows of 1.5 s, at most 0.75 s apart, that never cross a pause. Shorter
// speech is one window.
void EmbedVoices(const Memory& probed, const Observed& heard, const Range& range,
                 const Model& voiceprint, Observed& out, const Checkpoint& checkpoint);

// Adds to `out.transcript`, in lines of the size of subtitles.
void Transcribe(const Memory& probed, const Observed& heard, const Range& range,
                const Model& speech_to_text, Observed& out, const Checkpoint& checkpoint);

}  // namespace cineloom
