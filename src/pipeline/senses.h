#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/memory.pb.h"

// The senses: which models each uses, when it must run again, and what it leaves in an archive.

namespace cineloom {

class Toolkit;

// Shots and key frames, which need no weights. They are made whenever the picture is decoded.
inline constexpr std::string_view kShotsSense = "shots";

inline constexpr std::string_view kSpeechSense = "speech";
inline constexpr std::string_view kAmbienceSense = "ambience";
inline constexpr std::string_view kVoicesSense = "voices";
inline constexpr std::string_view kTranscriptSense = "transcript";
inline constexpr std::string_view kFacesSense = "faces";
inline constexpr std::string_view kLipsSense = "lips";
inline constexpr std::string_view kObjectsSense = "objects";
inline constexpr std::string_view kScenerySense = "scenery";
inline constexpr std::string_view kTextSense = "text";
inline constexpr std::string_view kCutsSense = "cuts";

// Nothing if the toolkit has no models for it.
std::optional<Layer> SenseLayer(std::string_view name, const std::string& fingerprint,
                                const Toolkit& toolkit);

// Null if the memory has none.
const Layer* StoredLayer(std::string_view sense, const Memory& memory);

// Whether the memory's observations were made with a model of that role.
bool HasUsedRole(const std::string& role, const Memory& memory);

// The senses that must run to bring `old`, which may be empty, up to the toolkit. What `old` has
// and the toolkit cannot match is kept. `has_subtitles` is asked only when it matters.
std::vector<std::string> MissingSenses(const std::string& fingerprint, const Toolkit& toolkit,
                                       const Memory& old,
                                       const std::function<bool()>& has_subtitles);

// Empties the sense's tables, and records that the toolkit fills them anew.
void RestartSense(std::string_view sense, const Toolkit& toolkit, Memory& memory);

// Drops the senses that rest on the sound track.
void ForgetSound(Memory& memory);

// Puts the layers in one order, however many runs made them.
void SortLayers(Memory& memory);

}  // namespace cineloom
