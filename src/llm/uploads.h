#pragma once

#include "llm/prompt.h"

// Gemini's Files API, for recordings that are too large to travel in a request.

namespace cineloom {

// Gives each recording of the prompt its bytes, or else the address of its upload. Any number of
// threads may call it, and each recording is uploaded once. A recording that already has an address
// is taken to be lost, and is uploaded again. Throws Error(kBadInput) if the server cannot use a
// recording, and Error(kSystem) if it cannot be had to take one.
void PlaceRecordings(const Server& server, Prompt& prompt);

}  // namespace cineloom
