#pragma once

#include <memory>

#include "agents/thinker.h"

namespace cineloom {

class Catalogue;
class Method;
struct Tuning;

// The reasoner that needs no language model. Its arguments must outlive it; `tuning` may be null.
std::unique_ptr<Thinker> MakeBuiltInThinker(const Catalogue& catalogue, const Method& method,
                                            const Tuning* tuning = nullptr);

}  // namespace cineloom
