#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cineloom {

// A network's linear layer, with its weights in 8 bits. Each row of an input is scaled by itself to
// about 14 bits and summed exactly, so its result depends neither on the other rows nor on the
// instruction set.
class ByteMatrix {
 public:
  // `weights` has a row of inputs, an even number of them, for each of `bias`.
  ByteMatrix(std::span<const float> weights, std::vector<float> bias);

  size_t inputs() const { return inputs_; }
  size_t outputs() const { return outputs_; }

  // Makes `out` a row of outputs for each row of `in`.
  void Apply(std::span<const float> in, std::vector<float>& out) const;

 private:
  size_t inputs_;
  size_t outputs_;
  // Panels of 16 outputs. In each, for every two inputs, the two weights of each output.
  std::vector<int8_t> panels_;
  // For each output, and padded to whole panels: what a weight of 1 stands for, and the bias.
  std::vector<float> steps_;
  std::vector<float> bias_;
};

}  // namespace cineloom
