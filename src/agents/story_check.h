#pragma once

#include <string>
#include <vector>

#include "agents/bearings.h"
#include "agents/catalogue.h"
#include "agents/grounding.h"

namespace cineloom {

// What the story and cast of the films say to a query.
struct StoryCheck {
  // Those that have everybody and everything that it names.
  std::vector<const FilmIndex*> films;
  // If there are none, what is missing and the nearest thing that exists.
  std::string missing;
};

// Also gives the query the films' own spelling of the foreign names that it has in ideographs.
StoryCheck CheckStory(const Catalogue& catalogue, const Scope& scope, Embedder& embedder,
                      MomentQuery& query);

}  // namespace cineloom
