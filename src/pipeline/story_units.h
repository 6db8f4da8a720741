#pragma once

#include "base/checkpoint.h"
#include "llm/client.h"

// The units in which language models add to an archive. They need no film.

namespace cineloom {

class Outcome;
class StoryUnit;

// Without shots it gives `untold`, or `archived` if the archive has all that the job asks for. With
// them, it leaves their summaries in a file for RunNarrate, and `range_done` is false if the model
// wrote none.
Outcome RunDescribe(const StoryUnit& unit, const Checkpoint& checkpoint, const Purse& purse);

// Writes the archive, and removes those files.
Outcome RunNarrate(const StoryUnit& unit, const Checkpoint& checkpoint, const Purse& purse);

// Gives what both would spend, and changes nothing.
Outcome RunEstimate(const StoryUnit& unit, const Checkpoint& checkpoint);

}  // namespace cineloom
