#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "inputs/input_node.h"
#include "schema/job.pb.h"

namespace cineloom {

inline constexpr size_t kMaxInstructionBytes = 100000;

// Reads JSON Lines, a JSON array, CSV with a header or plain text. Gives at least one instruction,
// each with its own id, or throws Error(kUsage).
std::vector<Instruction> ReadInstructionFile(const std::filesystem::path& path);

// The entries of such a file, of which at least one is not empty.
std::vector<InputNode> ReadInstructionRecords(const TextFile& file,
                                              const std::filesystem::path& path);

// One instruction from the command line. An empty `id` is made from the text, as in a file.
Instruction MakeInstruction(std::string_view text, std::string_view id);

}  // namespace cineloom
