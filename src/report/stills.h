#pragma once

#include <cstdint>

#include "report/html.h"

namespace cineloom {

class ArchiveReader;
class Memory;

// An image of the key frame that is nearest to that time in its shot. `among` is how many stills
// the page has: only many are worth the time that shrinking them takes.
Html StillAt(const Memory& memory, const ArchiveReader& archive, int64_t ticks, int among);

}  // namespace cineloom
