#pragma once

#include <string>

namespace cineloom {

class Memory;

// The film as plain text, for people and for other programs' language models: its story and cast,
// then each act, scene and shot with what is seen and said. The memory has its narrative.
std::string ScriptOf(const Memory& memory);

}  // namespace cineloom
