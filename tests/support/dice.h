#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>

namespace cineloom {

// Chance for property tests. Every run throws the same numbers, with any standard library.
class Dice {
 public:
  // `count` must be positive.
  size_t Below(size_t count) { return engine_() % count; }

  // Both ends are included.
  int64_t Between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(Below(most - least + 1));
  }

  // From 1 to 2 to the power of `bits`, with small numbers as likely as large ones.
  int64_t OfAnySize(int bits) { return Between(1, int64_t{1} << Between(0, bits)); }

  bool OneIn(size_t count) { return Below(count) == 0; }

  template <typename Choices>
  const auto& Pick(const Choices& choices) {
    return choices[Below(std::size(choices))];
  }

 private:
  std::mt19937_64 engine_{1};  // NOLINT(bugprone-random-generator-seed)
};

}  // namespace cineloom
