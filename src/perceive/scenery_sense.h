#pragma once

#include <memory>

#include "perceive/picture_sense.h"

namespace cineloom {

class Model;

inline constexpr int kSceneryVersion = 1;

// Embeds a whole picture of nearly every shot, and more of a long one. `model` must outlive the
// result.
std::unique_ptr<PictureSense> MakeScenerySense(const Film& film, const Model& model);

}  // namespace cineloom
