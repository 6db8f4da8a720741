#pragma once

#include <memory>

#include "agents/thinker.h"

namespace cineloom {

class Catalogue;
class Method;

// The reasoner that needs no language model. `catalogue` must outlive it.
std::unique_ptr<Thinker> MakeBuiltInThinker(const Catalogue& catalogue, const Method& method);

}  // namespace cineloom
