#pragma once

#include "base/checkpoint.h"

// The units that turn a film into an archive. Each publishes its result before it returns, and a
// later run takes up from whatever is there.

namespace cineloom {

class FilmUnit;
class Outcome;

// Gives `archived` if the film's archive is up to date, and otherwise `probed`.
Outcome RunProbe(const FilmUnit& unit, const Checkpoint& checkpoint);

Outcome RunWatch(const FilmUnit& unit, const Checkpoint& checkpoint);

// Writes the archive and removes the other units' files. If only the film's text or name has
// changed, it starts from the old archive instead of those files.
Outcome RunLink(const FilmUnit& unit, const Checkpoint& checkpoint);

}  // namespace cineloom
