#pragma once

#include <cstdint>

#include "memory/link_shots.h"

namespace cineloom {

// What an archive may take.
inline constexpr double kMostArchiveBytesAnHour = 50e6;

// Where embeddings would fill much of the archive, as a crowded film's do, rounds them to 8
// significant bits, which compress to under half. Doing so again changes nothing.
void FitEmbeddings(Memory& memory);

// The same pictures, made smaller if that is what keeps the memory's archive within its limit.
KeyFramePictures FitKeyFrames(KeyFramePictures pictures, const Memory& memory,
                              const Checkpoint& checkpoint);

}  // namespace cineloom
