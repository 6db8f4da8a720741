#pragma once

#include "base/checkpoint.h"
#include "inputs/sidecars.h"

namespace cineloom {

class FilmUnit;
class Memory;

// Whether linking again, from the memory's own observations, would change nothing.
bool IsLinked(const FilmUnit& unit, const Sidecars& sidecars, const Memory& memory);

// Joins the old archive, the units' files and the files beside the film, and writes the archive.
Memory LinkFilm(const FilmUnit& unit, const Checkpoint& checkpoint);

}  // namespace cineloom
