#pragma once

#include <set>
#include <string>
#include <vector>

namespace cineloom {

class Memory;

// The senses that made the memory, and "describe" and "narrate" if a language model did.
std::set<std::string> LayersOf(const Memory& memory);

// Whether a film's lack of a layer is worth telling where other films have it.
bool IsMissedLayer(const std::string& layer);

// What the memory holds too little of to plan well from, each with its remedy where there is one.
std::vector<std::string> WeakLayersOf(const Memory& memory);

}  // namespace cineloom
