#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/grounding.h"
#include "agents/model_wish.h"

// What code can tell of a stage's people without asking a model.

namespace cineloom {
class Catalogue;
}

namespace cineloom::consult {

// With its episode, if it is one.
std::string TitleOf(const FilmIndex& film);

// The first few titles.
std::string TitlesOf(const std::vector<const FilmIndex*>& films);

// Fit to stand unquoted in a prompt. "Voice" for nobody.
std::string NameOfCharacter(const FilmIndex& film, int character);

std::optional<int> CharacterCalled(const FilmIndex& film, const std::string& name);

// A line for each character, in at most so many tokens: those among `first`, then the most present.
std::string PrintCast(const FilmIndex& film, const std::vector<std::string>& first, int tokens);

// The wish's people whom neither the films' casts nor their text know. Empty if a film has no cast
// list to tell by.
std::vector<std::string> StrangersIn(const StageWish& wish,
                                     const std::vector<const FilmIndex*>& films);

// Says that one of those is not in the films, and who or where is nearest.
std::string ExplainStranger(const std::string& name, const std::vector<const FilmIndex*>& films,
                            const Catalogue& catalogue);

// All that the wish's people say, or every shot that shows them together. Nothing if the wish is of
// another kind, or the archives cannot place them.
std::optional<Grounding> GatherByPerson(const StageWish& wish,
                                        const std::vector<const FilmIndex*>& films);

}  // namespace cineloom::consult
