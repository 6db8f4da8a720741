#pragma once

#include <vector>

#include "cli/command_line.h"

namespace cineloom {

struct Job;
struct JobSpec;

// A flag for each of the editor's settings, and --preview.
std::vector<Option> EditorOptions();

// Reads those flags over the job file's `editor`, and checks the values, the music and the font.
void ReadEditorOptions(const CommandLine& line, const Job& job, JobSpec& spec);

}  // namespace cineloom
