#pragma once

#include <span>
#include <vector>

#include "networks/text_recognizer.h"

namespace cineloom {

// Reads rows of bright lettering that lie over a picture. What shows between words is easily taken
// for letters, so each row is read with its background removed, and as it is where that fails.
std::vector<Reading> ReadLettering(const TextRecognizer& recognizer, const YuvPlanes& picture,
                                   std::span<const Box> rows);

}  // namespace cineloom
