#pragma once

#include <vector>

#include "narrative/shot_question.h"

// The stage `describe`: a model's summary of each shot.

namespace cineloom {

// Raise it when the same evidence would give other questions.
inline constexpr int kDescribeVersion = 1;

// Shots that share a question share the cost of its instructions and of the earlier shots.
inline constexpr int kShotsToAQuestion = 8;

// The stretches that have pending shots. Each is a unit of work, and their bounds depend on the
// film alone. A blank shot keeps its extractive summary.
std::vector<Batch> ShotsToDescribe(const Memory& memory, bool with_pictures);

// Gives a Shot for each row of `range`, with only its summary and author, and no author unless it
// was pending. A notice has the cause of the first failure. Throws if the model is of no use at
// all.
Memory DescribeShots(Memory memory, Batch range, const Teller& teller,
                     const PictureSource& pictures);

// Takes a result for each of `ranges`. What was built on the old summaries becomes pending.
void AddDescriptions(const std::vector<Batch>& ranges, const std::vector<Memory>& results,
                     Memory& memory);

}  // namespace cineloom
