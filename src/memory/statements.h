#pragma once

#include <span>
#include <string>
#include <vector>

#include "schema/memory.pb.h"

// A memory's synopsis and profiles. The character -1 stands for the synopsis.

namespace cineloom {

Statement MakeStatement(Statement::Kind kind, int character, const std::string& text,
                        std::span<const int> events, Narration::Author author);

// Those in which the character takes part, or is named by the summary; ascending.
std::vector<int> EventsWith(const Memory& memory, int character);

// MODEL if a model wrote any of the character's statements, and NOBODY if there is none.
Narration::Author AuthorOf(const Memory& memory, int character);

void RemoveExtractiveStatements(int character, Memory& memory);

// By character and kind; an arc follows the film.
void SortStatements(Memory& memory);

// Those of one kind as one text, as people read it.
std::string Told(const Memory& memory, Statement::Kind kind, int character);

}  // namespace cineloom
