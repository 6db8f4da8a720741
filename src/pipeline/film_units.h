#pragma once

#include <filesystem>

#include "base/checkpoint.h"

// The units that turn a film into an archive. Each publishes its result before it returns, and a
// later run takes up from whatever is there.

namespace cineloom {

class FilmUnit;
class Outcome;

// The name that an archive which cannot be read is first given.
std::filesystem::path SetAsidePath(const std::filesystem::path& archive);

// Gives `archived` if the film's archive is up to date, and otherwise `probed`.
Outcome RunProbe(FilmUnit unit, const Checkpoint& checkpoint);

// Without a range it finds the film's speech and ambience, and gives `probed` again unless only the
// ambience was missing. With one, it embeds the voices there, and turns them into text.
Outcome RunListen(const FilmUnit& unit, const Checkpoint& checkpoint);

Outcome RunWatch(const FilmUnit& unit, const Checkpoint& checkpoint);

// Writes the archive and removes the other units' files. What those did not make anew comes from
// the old archive.
Outcome RunLink(const FilmUnit& unit, const Checkpoint& checkpoint);

}  // namespace cineloom
