#pragma once

#include <map>

#include "report/html.h"

namespace cineloom {

class ArchiveReader;
class Memory;

// An image of each character's face, by row, placed to fill a square box. It comes from the film
// if that is at hand, and otherwise from a key frame that shows the face, if one does.
std::map<int, Html> FindFaces(const Memory& memory, const ArchiveReader& archive);

}  // namespace cineloom
