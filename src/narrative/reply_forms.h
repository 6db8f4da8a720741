#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "llm/language_model.h"

// The forms of replies. Shots and events are numbered from 1 in prompts and replies.

namespace cineloom {

class Memory;

using ReplyJson = nlohmann::ordered_json;

// A part of a reply, described once for all that a Question needs to know of it.
struct Form {
  // Both are JSON.
  std::string schema;
  std::string typical;
  int most_tokens = 0;
};

// Prose of at most about so many words.
Form TextForm(int words);

// The same, or nothing, as it usually is.
Form OptionalTextForm(int words);

Form IntegerForm(int least, int most, int usual);

// It may have a fraction, and is usually the least.
Form NumberForm(int least, int most);

// The number of one of these rows, which are ascending.
Form RowForm(std::span<const int> rows);

Form ChoiceForm(const std::vector<std::string>& choices);
Form ListForm(const Form& item, int fewest, int usual, int most);
Form ObjectForm(const std::vector<std::pair<std::string, Form>>& fields);

// A question whose reply may name only those of the memory's characters that `parts` name. `memory`
// must outlive it.
Question MakeQuestion(std::string name, std::string instructions, std::vector<PromptPart> parts,
                      const Form& form, const Memory& memory);

// Adds a check to those that the question has.
void AlsoCheck(Question& question, std::function<std::string(const ReplyJson&)> check);

std::vector<int> RowsFrom(int first, int count);

// A reply's list of numbers as rows, ascending, each once.
std::vector<int> RowsIn(const ReplyJson& numbers);

// A reply's prose as stored text.
std::string TextIn(const ReplyJson& prose, const Memory& memory);

// A film's words in quotation marks, escaped so that they cannot pass for the prompt's own.
std::string AsData(std::string_view text);

std::string NamesOf(const Memory& memory, std::span<const int> characters);

// `Name: "words"`, for a row of Memory.lines.
std::string QuoteLine(const Memory& memory, int line);

}  // namespace cineloom
