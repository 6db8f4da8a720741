#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "narrative/teller.h"

namespace cineloom {

// What is known of one shot or event, or of several together, under its heading.
struct Paragraph {
  // Ascending.
  std::vector<int> rows;
  std::string text;
};

// Each on its own lines.
std::string PrintParagraphs(std::span<const Paragraph> paragraphs);

// Asks `make(text of the paragraphs)`. While that does not fit the model's context, neighbouring
// paragraphs are first summarised together, each summary citing its chief rows. `noun` is "Shot" or
// "Event".
Answer AskInTiers(const Teller& teller, const Memory& memory, std::string_view noun,
                  std::vector<Paragraph> paragraphs,
                  const std::function<Question(const std::string&)>& make);

// One for each of these events.
std::vector<Paragraph> EventParagraphs(const Memory& memory, std::span<const int> events);

}  // namespace cineloom
