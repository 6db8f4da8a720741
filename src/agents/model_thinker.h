#pragma once

#include <memory>

#include "agents/thinker.h"

namespace cineloom {

class Catalogue;
class LanguageModel;
class Method;
class Reasoner;

// Thinks about one instruction with a language model, by the agents' method or one of its
// baselines. All that it is given must outlive it. `repeat` is as in Question.
std::unique_ptr<Thinker> MakeModelThinker(const Catalogue& catalogue, const Method& method,
                                          LanguageModel& model, const Reasoner& reasoner,
                                          int repeat = 0);

}  // namespace cineloom
