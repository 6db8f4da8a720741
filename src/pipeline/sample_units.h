#pragma once

#include "base/checkpoint.h"

// The units of --estimate. They write only in a temporary folder of their own node.

namespace cineloom {

class FilmUnit;
class Outcome;
class SampleUnit;

// Gives `surveyed`. Of the film, it reads only the header.
Outcome RunSurvey(const FilmUnit& unit);

// Really analyses or renders a part of the film, and gives `sampled`.
Outcome RunSample(const SampleUnit& unit, const Checkpoint& checkpoint);

}  // namespace cineloom
