#pragma once

#include <filesystem>

#include "agents/catalogue.h"

namespace cineloom {

class Toolkit;

// Searches a folder of archives with the toolkit's models of text. Nothing is loaded until it is
// first needed.
Aids AidsFor(const std::filesystem::path& archives, const Toolkit& toolkit);

}  // namespace cineloom
