#pragma once

#include <span>

namespace cineloom {

// The spans are equally long. Every instruction set gives the same bits.
float Dot(std::span<const float> a, std::span<const float> b);

// Scales `vector` to a length of one. A zero vector stays zero.
void Normalise(std::span<float> vector);

}  // namespace cineloom
