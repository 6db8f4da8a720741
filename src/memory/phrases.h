#pragma once

#include <span>
#include <string>
#include <vector>

// Pieces of the extractive narrative's sentences, as stored text.

namespace cineloom {

// "a, b and c".
std::string Listed(std::span<const std::string> items);

// The first few of these characters, and how many more there are.
std::string ListedNames(std::span<const int> characters);

// With a space between those that are not empty.
std::string Sentences(const std::vector<std::string>& sentences);

}  // namespace cineloom
