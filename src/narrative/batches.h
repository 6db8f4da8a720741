#pragma once

#include <functional>
#include <span>
#include <string>

#include "narrative/teller.h"

namespace cineloom {

// Rows of shots or events.
struct Batch {
  int first = 0;
  int count = 0;

  int end() const { return first + count; }
};

// How to ask about the rows of one table. Several threads call these at once, for different rows.
struct BatchAsker {
  // "shot" or "event".
  std::string noun;
  int rows_to_a_question = 1;
  // Whether the answer was given.
  std::function<bool(Batch)> together;
  std::function<Answer(int row)> alone;
  // Whether there is nothing to ask about a row. No batch starts or ends with one. May be empty.
  std::function<bool(int row)> is_blank;
};

// Asks about the pending rows of `range`; `authors` are those of the whole table. A batch that gets
// no answer is halved, so a blocked or overlong row costs its neighbours nothing. Gives the cause
// of the first failure, if there is one. Throws, before much is spent, if the model is of no use.
std::string AskInBatches(const Teller& teller, std::span<const Narration::Author> authors,
                         Batch range, const BatchAsker& asker);

template <typename Table>
std::vector<Narration::Author> AuthorsOf(const Table& table) {
  std::vector<Narration::Author> authors;
  authors.reserve(table.size());
  for (const auto& row : table) authors.push_back(row.author());
  return authors;
}

}  // namespace cineloom
