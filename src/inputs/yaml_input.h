#pragma once

#include "inputs/input_node.h"

namespace cineloom {

// The file's one YAML document, with aliases expanded; a null node if it has none.
InputNode ParseYamlInput(const TextFile& file);

}  // namespace cineloom
