#pragma once

#include <cstddef>
#include <span>

// What a transformer does between its linear layers. Every instruction set gives the same bits.

namespace cineloom {

// A head's width must be a multiple of this.
inline constexpr size_t kHeadWidthStep = 32;

// The self-attention of one text. Each token has a row in `projected`, of its query, key and value,
// and a row of `width` in `out`.
void Attend(std::span<const float> projected, size_t width, size_t heads, std::span<float> out);

// The form with the error function.
void Gelu(std::span<float> values);

// Brings each row to a mean of 0 and a variance of 1, then scales and shifts it.
void NormaliseLayer(std::span<float> rows, std::span<const float> scale,
                    std::span<const float> shift, float epsilon);

}  // namespace cineloom
