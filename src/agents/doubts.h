#pragma once

#include <span>
#include <vector>

#include "agents/stretches.h"

namespace cineloom {

// A stretch, and the probability that it is the one.
struct Guess {
  const Stretch* stretch = nullptr;
  float chance = 0;
};

// The likeliest stretches by one of their scores, best first.
std::vector<Guess> Likeliest(std::span<const Stretch> stretches, float Stretch::* score);

// The guess that shares the most with the others, which is the least wrong on average.
const Stretch& Consensus(std::span<const Guess> guesses);

// The chance that the moment overlaps that stretch.
float ChanceOfOverlap(std::span<const Guess> guesses, const Stretch& stretch);

// What speaks against the best stretches being what the query describes.
struct Doubts {
  // For the weightings `absent` and `other_actor`.
  Features features;
  // Who, more than the query's subject, does the deed; -1 for nobody in particular.
  int other_actor = -1;
  // The query's words that the footage has nothing like, the most concrete first.
  std::vector<std::string> lacking;
};

// How much it says that footage lacks a word, from 0 to 1 each.
struct WordWeight {
  // It is a thing or an action, not a notion.
  float concrete = 0;
  // The model knows it well, and so would know others that mean the same.
  float familiar = 0;
};

// `weights` has one for each of the query's words.
Doubts WeighDoubts(const MomentQuery& query, std::span<const WordWeight> weights,
                   std::span<const Guess> asked, std::span<const Guess> deed);

}  // namespace cineloom
