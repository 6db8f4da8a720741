#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

inline constexpr int kMadeUpDimensions = 384;

// Words are drawn from 50,000 by Zipf's law, as those of English are. Rank 0 is the most common.
std::string MadeUpWord(int rank);

// Each shot has a summary of 15 to 45 words and a line of 3 to 14, and each 20 shots an event.
void WriteMadeUpFilm(const std::filesystem::path& archives, int number, int shots);

// The sum of a random vector for each word: as dense as a model's, and near for texts that share
// words.
std::vector<float> EmbedMadeUp(std::string_view text);

}  // namespace cineloom
