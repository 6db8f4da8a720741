#pragma once

#include <string>

#include "agents/grounding.h"
#include "agents/search.h"

namespace cineloom {

// Says what the films lack of a request that has no convincing match. `nearest` may be null.
// Throws Error, with the remedy, if the search could not have found it even if it were there.
std::string ExplainAbsence(const Request& request, const Scope& scope, const Match* nearest);

// Throws Error, with the remedy, if the films' words could not show it even if it were there.
void RequireEvidence(const Request& request, const std::vector<const FilmIndex*>& films);

// "a", "a, b", or for many films their number.
std::string ListFilms(const std::vector<const FilmIndex*>& films);

// The words in quotation marks, joined by commas.
std::string ListWords(const std::vector<std::string>& words);

}  // namespace cineloom
