#pragma once

#include <vector>

#include "inputs/faults.h"
#include "inputs/input_node.h"

namespace cineloom {

class Instruction;

// Turns texts and {id, instruction, sources} maps into instructions with distinct ids. Other fields
// are dropped, so that answers meant for scoring cannot reach a planner.
std::vector<Instruction> InstructionsFromRecords(const TextFile& file,
                                                 const std::vector<InputNode>& records);

// The same, with one for each record that is not empty, however faulty.
std::vector<Instruction> InstructionsFromRecords(const TextFile& file,
                                                 const std::vector<InputNode>& records,
                                                 Faults& faults);

}  // namespace cineloom
